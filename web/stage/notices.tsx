import { useEffect } from 'preact/hooks';
import type { View } from '../client/view.ts';
import { type Props, useSeconds } from './hooks.ts';
import { Icon, IconButton } from './icon.tsx';

const CONNECTION_TROUBLE: Partial<Record<View['connection'], string>> = {
  reconnecting: 'The connection was lost. Trying again; what you type will be sent when it is back.',
  blocked: 'The connection will not open. A firewall or VPN on this network may be blocking it.',
};

export function Notices({ client, view }: Props) {
  const trouble = CONNECTION_TROUBLE[view.connection];
  useEffect(() => {
    if (view.connection === 'blocked')
      console.warn('Compere: HTTP works, but a proxy may be blocking WebSockets.');
  }, [view.connection]);
  return (
    <div class="notices" aria-live="polite">
      {view.notices.map(({ level, message }) => (
        <div class="notice" key={message} data-level={level}>
          <Icon name="alert" />
          <p>{message}</p>
          <IconButton icon="close" label="Dismiss" onClick={() => client.dismissNotice(message)} />
        </div>
      ))}
      {trouble && (
        <div class="notice" data-level="warning">
          <Icon name="alert" />
          <p>{trouble}</p>
        </div>
      )}
      {view.idleEndsIn !== null && <IdleWarning endsIn={view.idleEndsIn} onStay={() => client.keepAlive()} />}
      <p class="unseen">{announcement(view)}</p>
    </div>
  );
}

function IdleWarning({ endsIn, onStay }: { endsIn: number; onStay(): void }) {
  const left = Math.max(0, Math.round(endsIn / 1000) - useSeconds());
  return (
    <div class="notice" data-level="warning">
      <Icon name="alert" />
      <p>
        Are you still there? This conversation will end
        {/* A screen reader would read out every tick. */}
        <span class="unseen"> soon.</span>
        <span aria-hidden="true"> in {left} s.</span>
      </p>
      <button type="button" class="button filled" onClick={onStay}>
        I’m still here
      </button>
    </div>
  );
}

/** For screen readers: what has appeared that the presenter's voice does not already tell. */
function announcement({ questions, caption, phase }: View): string {
  const [asked] = questions;
  if (asked)
    return asked.question.kind === 'approval' ? 'Your approval is needed.' : 'There is a question for you.';
  return caption?.speaker === 'presenter' && !caption.voiced && phase === 'idle' ? caption.text : '';
}

const ENDINGS = {
  stopped: 'This conversation has ended.',
  left: 'This conversation has ended.',
  idle: 'This conversation ended after a long silence.',
  limit: 'Today’s limit has been reached. Please come back tomorrow.',
  failed: 'This conversation ended because of a fault on our side.',
  unknown: 'This link has ended, or is incomplete.',
};

/** Takes the composer's place once the client has stopped trying to connect. */
export function Closed({ client, view, onStartOver }: Props & { onStartOver?(): void }) {
  if (view.connection === 'ended') {
    return (
      <div class="closed" role="alert">
        <p>
          {ENDINGS[view.endReason ?? (onStartOver ? 'stopped' : 'unknown')]}
          {!onStartOver && ' You need a new link to start another.'}
        </p>
        {onStartOver && (
          <button type="button" class="button filled" onClick={onStartOver}>
            Start again
          </button>
        )}
      </div>
    );
  }
  const replaced = view.connection === 'replaced';
  return (
    <div class="closed" role="alert">
      <p>
        {replaced ? 'This conversation is open in another window.' : 'Something went wrong on this page.'}
      </p>
      <button
        type="button"
        class="button filled"
        onClick={() => (replaced ? client.reconnect() : location.reload())}
      >
        {replaced ? 'Continue here' : 'Reload'}
      </button>
    </div>
  );
}
