import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Props } from './hooks.ts';
import { Icon } from './icon.tsx';

export function Composer({ client, view }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState('');
  const live = view.microphone !== 'off';
  const replying = view.phase === 'thinking' || view.phase === 'speaking';
  const empty = text.trim() === '';

  // Be ready for typing at the start and when a card has gone. On a phone that would raise the keyboard.
  useLayoutEffect(() => {
    const unclaimed = document.activeElement === document.body;
    if (unclaimed && matchMedia('(pointer: fine)').matches) box.current?.focus();
  }, [view.questions.length, view.shown.length]);

  const submit = (event: Event) => {
    event.preventDefault();
    if (client.send(box.current?.value ?? '')) setText('');
  };
  const toggleMicrophone = () => {
    if (!live) return client.startMicrophone();
    client.stopMicrophone();
    if (view.phase === 'speaking') client.interrupt();
  };

  return (
    <form class="composer" onSubmit={submit}>
      <button type="button" class="talk" data-live={live} onClick={toggleMicrophone}>
        <Icon name={live ? 'stop' : 'microphone'} />
        <span class="wide-only">{live ? 'Stop' : 'Talk'}</span>
      </button>
      <div class="message">
        <textarea
          ref={box}
          rows={1}
          dir="auto"
          aria-label="Message"
          placeholder="Or type a message"
          enterkeyhint="send"
          value={text}
          onInput={(event) => {
            client.enableSound();
            setText(event.currentTarget.value);
          }}
          onKeyDown={(event) =>
            event.key === 'Enter' && !event.shiftKey && !event.isComposing && submit(event)
          }
        />
        {replying && empty ? (
          <button
            type="button"
            aria-label="Interrupt"
            title="Interrupt (Esc)"
            onClick={() => client.interrupt()}
          >
            <Icon name="stop" />
          </button>
        ) : (
          <button type="submit" aria-label="Send" data-ready={!empty}>
            <Icon name="send" />
          </button>
        )}
      </div>
    </form>
  );
}
