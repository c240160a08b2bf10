import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Props } from './hooks.ts';
import { Icon } from './icon.tsx';
import type { MediaFloor } from './media-floor.ts';
import { TalkButton } from './talk-button.tsx';

export function Composer({ client, view, floor }: Props & { floor: MediaFloor }) {
  const box = useRef<HTMLTextAreaElement>(null);
  const text = client.view.draft;
  const replying = view.phase === 'thinking' || view.phase === 'speaking';
  const empty = text.trim() === '';

  // Be ready for typing at the start and when a card has gone. On a phone that would raise the keyboard,
  // and in a frame it would take the keyboard from the page around us.
  useLayoutEffect(() => {
    const unclaimed = document.activeElement === document.body && (top === self || document.hasFocus());
    if (unclaimed && matchMedia('(pointer: fine)').matches) box.current?.focus();
  }, [view.questions.length, view.shown.length]);

  const submit = (event: Event) => {
    event.preventDefault();
    if (client.send(box.current?.value ?? '')) client.setDraft('');
  };

  return (
    <form class="composer" onSubmit={submit}>
      <TalkButton client={client} view={view} floor={floor} />
      <div class="message">
        <textarea
          ref={box}
          rows={1}
          dir="auto"
          aria-label="Message"
          placeholder="Or type a message"
          enterkeyhint="send"
          autocomplete="off"
          value={text}
          onInput={(event) => {
            client.enableSound();
            client.setDraft(event.currentTarget.value);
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
