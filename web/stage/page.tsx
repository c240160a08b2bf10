import { useLayoutEffect, useState } from 'preact/hooks';
import type { CompereClient } from '../client/client.ts';
import { isFromApp } from '../client/transcript.ts';
import { isClosed, type View } from '../client/view.ts';
import { brandStyle } from './brand.ts';
import { Composer } from './composer.tsx';
import { Header } from './header.tsx';
import { useView, useWindowEvent } from './hooks.ts';
import { MediaFloor } from './media-floor.ts';
import { Closed, Notices } from './notices.tsx';
import { Presenter } from './presenter.tsx';
import { QuestionCard } from './question.tsx';
import { BackToApp, inPanel, Panel } from './results.tsx';
import { isAtRest, Thread } from './thread.tsx';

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
  const [captions, setCaptions] = useState(true);
  const props = { client, view };
  const name = view.session?.face.name ?? 'The presenter';
  const closed = isClosed(view);
  const asked = closed ? undefined : view.questions[0];
  const layout = asked ? 'question' : layoutOf(view);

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
      <Header {...props} {...{ captions, onStartOver, onClose }} onCaptions={setCaptions} />
      <main data-layout={layout}>
        <Presenter {...props} name={name} />
        <Thread {...props} {...{ floor, name, captions }} />
        <Panel {...props} floor={floor} hidden={layout !== 'result' && layout !== 'kept'} />
        {asked && (
          <QuestionCard
            key={asked.id}
            {...props}
            asked={asked}
            name={isFromApp(view.transcript, asked.call) ? 'the app on the screen' : name}
          />
        )}
        <div class="footer">
          {layout === 'kept' && <BackToApp {...props} />}
          <Notices {...props} />
          {closed ? <Closed {...props} onStartOver={onStartOver} /> : <Composer {...props} floor={floor} />}
        </div>
      </main>
    </div>
  );
}

/** In `kept`, the panel holds only apps that a later result has overtaken. A narrow screen then shows that result. */
function layoutOf(view: View): 'rest' | 'talk' | 'result' | 'kept' {
  const open = inPanel(view);
  if (open.length > 0) return open.every(({ isKept }) => isKept) ? 'kept' : 'result';
  return isAtRest(view) ? 'rest' : 'talk';
}
