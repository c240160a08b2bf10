import { useEffect, useRef, useState } from 'preact/hooks';
import type { AvatarView } from '../../../src/protocol/api/presenters.ts';
import type { StartedSession } from '../../../src/protocol/api/sessions.ts';
import { useWindowEvent } from '../../stage/hooks.ts';
import { api, path, stopperOf } from '../api.ts';
import { useLoad } from '../load.ts';
import { Button } from '../ui/actions.tsx';
import { Hint, Loaded, Warnings } from '../ui/blocks.tsx';
import { FacePicture } from '../ui/face.tsx';
import type { Draft } from './draft.ts';

interface Props {
  draft: Draft;
  face?: AvatarView;
  isOn: boolean;
  onToggle(isOn: boolean): void;
}

/** The visitor's page, on the agent as it was last saved. */
export function TryOut({ draft: { saved, isChanged }, face, isOn, onToggle }: Props) {
  const [attempt, setAttempt] = useState(0);
  const pane = useRef<HTMLElement>(null);
  useEffect(() => void (isOn && pane.current?.scrollIntoView({ block: 'nearest' })), [isOn]);
  useWindowEvent('pagehide', () => onToggle(false));

  return (
    <section class="card try-out" ref={pane} data-on={isOn}>
      <div class="card-head">
        <h2 class="card-title">{isOn && isChanged ? 'Save to try your edits' : 'Try it'}</h2>
        {isOn && (
          <div class="row tight">
            <Button label="Restart" look="quiet" onClick={() => setAttempt(attempt + 1)} />
            <Button label="End" look="quiet" onClick={() => onToggle(false)} />
          </div>
        )}
      </div>
      {isOn ? (
        <Session key={`${saved.revision} ${attempt}`} agent={saved.id} />
      ) : (
        <div class="resting">
          <FacePicture face={face} size="large" />
          <Hint text="Talk or type to it as a visitor would. It starts again each time you save." />
          <Button label="Start a conversation" icon="play" look="filled" onClick={() => onToggle(true)} />
        </div>
      )}
    </section>
  );
}

function Session({ agent }: { agent: string }) {
  const started = useLoad(agent, async (signal) => {
    // It is not aborted: a session that starts too late must still be stopped.
    const started = await api<StartedSession>('POST /v1/interactive/start_session', {
      agent_id: agent,
      trial: true,
    });
    const stopper = stopperOf(started.session.session_id);
    // If this fails, the idle time-out ends it.
    const stop = () => stopper().catch(() => {});
    if (signal.aborted) void stop();
    signal.addEventListener('abort', stop);
    addEventListener('pagehide', stop, { signal });
    return started;
  });
  return (
    <Loaded from={started}>
      {({ url, session, warnings }) => (
        <>
          <Warnings of={warnings} />
          {/* Only this origin may be framed, and the server's public address may be another. */}
          <iframe
            title="The visitor's page"
            src={new URL(url).pathname}
            allow="microphone; autoplay; fullscreen"
          />
          <a class="button quiet" href={path`#/conversations/${session.session_id}`}>
            End and see the timeline
          </a>
        </>
      )}
    </Loaded>
  );
}
