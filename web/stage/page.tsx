import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { CompereClient } from '../client/client.ts';
import { isFromApp } from '../client/transcript.ts';
import { isClosed } from '../client/view.ts';
import { brandStyle } from './brand.ts';
import { Captions, ReplyNotes, Suggestions } from './captions.tsx';
import { Composer } from './composer.tsx';
import { useView, useWindowEvent } from './hooks.ts';
import { Icon, IconButton } from './icon.tsx';
import { MediaFloor } from './media-floor.ts';
import { Closed, Notices } from './notices.tsx';
import { Presenter } from './presenter.tsx';
import { QuestionCard } from './question.tsx';
import { Results } from './results.tsx';
import { RunningTools } from './tool-chip.tsx';
import { drawerCoversStage, Transcript } from './transcript.tsx';

interface PageProps {
  client: CompereClient;
  /** Given for a published agent, which can be asked for a new conversation. */
  onStartOver?(): void;
  /** Given inside a bubble. */
  onClose?(): void;
}

export function Page({ client, onStartOver, onClose }: PageProps) {
  const view = useView(client);
  const [floor] = useState(() => new MediaFloor(client));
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
    else if (view.phase === 'speaking' || view.phase === 'thinking' || !onClose) client.interrupt();
    else onClose();
  });
  // Sound must be unlocked inside the gesture itself. Any gesture also shows that someone is there.
  const onGesture = () => {
    if (!client.view.muted) client.enableSound();
    if (client.view.idleEndsIn !== null) client.keepAlive();
  };
  useWindowEvent('click', onGesture);
  useWindowEvent('keyup', onGesture);
  useLayoutEffect(() => {
    if (view.idleEndsIn !== null && floor.isPlaying) client.keepAlive();
  }, [view.idleEndsIn]);

  return (
    <div class="page" style={brandStyle(view.session?.face.colours)}>
      <header>
        <h1>
          <span>{view.session?.role === 'visitor' ? name : 'Compere'}</span>
        </h1>
        {onStartOver && (
          <button type="button" class="drawer-button" title="Start over" onClick={onStartOver}>
            <Icon name="restart" />
            <span class="wide-only">Start over</span>
          </button>
        )}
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
          icon="hand"
          label="Push to talk"
          pressed={view.talk !== 'free'}
          onClick={() => {
            client.stopMicrophone();
            client.setTalk(view.talk === 'free' ? 'released' : 'free');
          }}
        />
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
        {onClose && <IconButton icon="close" label="Close" onClick={onClose} />}
      </header>
      <main data-layout={layout} data-drawer={drawer}>
        <div class="host">
          <Presenter {...props} name={name} />
          <div class="words">
            <Captions view={view} name={name} hidden={!captions} />
            <ReplyNotes view={view} onSources={() => setDrawer(true)} />
            {!closed && <Suggestions {...props} />}
          </div>
          {!closed && !asked && <RunningTools {...props} />}
        </div>
        <Results {...props} floor={floor} hidden={layout !== 'result'} />
        {asked && (
          <QuestionCard
            key={asked.id}
            client={client}
            asked={asked}
            name={isFromApp(view.transcript, asked.call) ? 'the app on the screen' : name}
            more={view.questions.length - 1}
          />
        )}
        <div class="footer">
          <Notices {...props} />
          {closed ? <Closed {...props} onStartOver={onStartOver} /> : <Composer {...props} floor={floor} />}
        </div>
        {drawer && <Transcript {...props} name={name} onClose={closeDrawer} />}
      </main>
    </div>
  );
}
