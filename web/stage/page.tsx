import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { CompereClient } from '../client/client.ts';
import { isClosed } from '../client/view.ts';
import { Captions, Suggestions } from './captions.tsx';
import { Composer } from './composer.tsx';
import { useView, useWindowEvent } from './hooks.ts';
import { Icon, IconButton } from './icon.tsx';
import { Closed, Notices } from './notices.tsx';
import { Presenter } from './presenter.tsx';
import { QuestionCard } from './question.tsx';
import { Results } from './results.tsx';
import { RunningTools } from './tool-chip.tsx';
import { drawerCoversStage, Transcript } from './transcript.tsx';

export function Page({ client }: { client: CompereClient }) {
  const view = useView(client);
  const [drawer, setDrawer] = useState(false);
  const [captions, setCaptions] = useState(true);
  const drawerButton = useRef<HTMLButtonElement>(null);
  const props = { client, view };
  const name = view.session?.face.name ?? 'The presenter';
  const closed = isClosed(view);
  const asked = closed ? undefined : view.questions[0];
  const layout = asked ? 'question' : view.shown.length > 0 ? 'result' : 'rest';

  const closeDrawer = () => {
    setDrawer(false);
    drawerButton.current?.focus();
  };
  useLayoutEffect(() => {
    if (asked && drawerCoversStage()) setDrawer(false);
  }, [asked?.id]);
  useWindowEvent('keydown', ({ key }) => {
    if (key !== 'Escape') return;
    if (document.activeElement?.closest('.drawer')) closeDrawer();
    else client.interrupt();
  });

  return (
    <div class="page">
      <header>
        <h1>Compere</h1>
        <button
          type="button"
          class="drawer-button"
          ref={drawerButton}
          aria-expanded={drawer}
          onClick={() => setDrawer(!drawer)}
        >
          <Icon name="lines" />
          <span class="wide-only">Transcript</span>
        </button>
        <IconButton
          icon="captions"
          label="Captions"
          pressed={captions}
          onClick={() => setCaptions(!captions)}
        />
        <IconButton
          icon={view.muted ? 'muted' : 'sound'}
          label="Mute"
          pressed={view.muted}
          onClick={() => client.setMuted(!view.muted)}
        />
      </header>
      <main data-layout={layout} data-drawer={drawer}>
        <div class="host">
          <Presenter {...props} name={name} />
          <div class="words">
            <Captions view={view} name={name} hidden={!captions} />
            {!closed && <Suggestions {...props} />}
          </div>
          {!closed && !asked && <RunningTools {...props} />}
        </div>
        <Results {...props} hidden={layout !== 'result'} />
        {asked && (
          <QuestionCard
            key={asked.id}
            client={client}
            asked={asked}
            name={name}
            more={view.questions.length - 1}
          />
        )}
        <div class="footer">
          <Notices {...props} />
          {closed ? <Closed {...props} /> : <Composer {...props} />}
        </div>
        {drawer && <Transcript {...props} name={name} onClose={closeDrawer} />}
      </main>
    </div>
  );
}
