import { type Props, useWindowEvent } from './hooks.ts';
import { Icon } from './icon.tsx';
import type { MediaFloor } from './media-floor.ts';

export function TalkButton(props: Props & { floor: MediaFloor }) {
  return props.view.talk === 'free' ? <HandsFree {...props} /> : <PushToTalk {...props} />;
}

function HandsFree({ client, view, floor }: Props & { floor: MediaFloor }) {
  const live = view.microphone !== 'off' && !view.mediaSounding;
  const toggle = () => {
    if (live) {
      client.stopMicrophone();
      if (view.phase === 'speaking') client.interrupt();
    } else {
      floor.silence();
      void client.startMicrophone();
    }
  };
  return (
    <button type="button" class="talk" data-live={live} onClick={toggle}>
      <Icon name={live ? 'stop' : 'microphone'} />
      {live ? 'Stop' : 'Talk'}
    </button>
  );
}

function PushToTalk({ client, view }: Props) {
  const held = view.talk === 'held';
  const press = () => {
    if (view.phase === 'speaking' && view.questions.length === 0) client.interrupt();
    client.setTalk('held');
  };
  const release = () => client.view.talk === 'held' && client.setTalk('released');
  useWindowEvent('pointerup', release);
  useWindowEvent('pointercancel', release);
  useWindowEvent('blur', release);
  return (
    <button
      type="button"
      class="talk"
      data-live={held}
      aria-pressed={held}
      onPointerDown={({ button }) => button === 0 && press()}
      onKeyDown={({ key, repeat }) => (key === ' ' || key === 'Enter') && !repeat && press()}
      onKeyUp={release}
      onBlur={release}
      // A long press on a phone would open a menu.
      onContextMenu={(event) => event.preventDefault()}
    >
      <Icon name="microphone" />
      Hold to talk
    </button>
  );
}
