import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Shown } from '../client/shown.ts';
import { findCall, isOnStage, type StageDisplay, type ToolEntry } from '../client/transcript.ts';
import type { View } from '../client/view.ts';
import { labelOf } from './asking.ts';
import { DisplayBody } from './display.tsx';
import type { Props } from './hooks.ts';
import { Icon, IconButton } from './icon.tsx';
import type { MediaFloor } from './media-floor.ts';

const isPlayable = ({ operation }: StageDisplay) => operation === 'show_video' || operation === 'play_audio';

/** An app shows its call's data better than a table can. */
export function displaysOf({ result }: ToolEntry): StageDisplay[] {
  const displays = result?.displays.filter(isOnStage) ?? [];
  const hasApp = displays.some(({ operation }) => operation === 'show_app');
  return displays.filter(({ operation }) => !hasApp || operation !== 'show_data');
}

/** An app or a video must stay in view while the talk goes on. Any other result stands in the thread. */
export const isForPanel = (entry: ToolEntry) =>
  displaysOf(entry).some(({ operation }) => operation === 'show_app' || operation === 'show_video');

export const titleOf = (entry: ToolEntry) => displaysOf(entry)[0]?.title ?? labelOf(entry);

/** The newest is the last. */
export function inPanel({ shown, transcript }: View): (Shown & { entry: ToolEntry })[] {
  return shown.flatMap((each) => {
    const entry = findCall(transcript, each.call);
    return entry && isForPanel(entry) ? { ...each, entry } : [];
  });
}

/** Stays mounted while it is hidden, so that a video keeps its place and an app its work. */
export function Panel({ hidden, ...props }: Props & { floor: MediaFloor; hidden: boolean }) {
  const panel = useRef<HTMLElement>(null);
  const open = inPanel(props.view);
  const newest = open.at(-1);
  // A frame that is moved loads again, so the order never changes.
  const inOrder = open.toSorted((a, b) => a.entry.seq - b.entry.seq);

  // Not `scrollIntoView`, which would also scroll a page that embeds us.
  useLayoutEffect(() => {
    const card = newest && panel.current?.children[inOrder.indexOf(newest)];
    if (!hidden && card instanceof HTMLElement) panel.current?.scrollTo(0, card.offsetTop);
  }, [hidden, newest?.call]);

  return (
    <section class="panel results" ref={panel} aria-label="Results" hidden={hidden}>
      {inOrder.map(({ call, entry, fresh }) => (
        <Result key={call} {...props} {...{ entry, fresh }} onClose={() => props.client.hideResult(call)} />
      ))}
    </section>
  );
}

export function BackToApp({ client, view }: Props) {
  const app = inPanel(view).at(-1);
  if (!app) return null;
  return (
    <button type="button" class="chip back-to-app" onClick={() => client.showResult(app.call)}>
      <span class="chip-name">Back to {titleOf(app.entry)}</span>
      <Icon name="chevron" />
    </button>
  );
}

interface ResultProps extends Props {
  floor: MediaFloor;
  entry: ToolEntry;
  /** It has just arrived, and is not being shown for a second time. */
  fresh: boolean;
  onClose?(): void;
}

export function Result({ client, view, floor, entry, fresh, onClose }: ResultProps) {
  const { call } = entry;
  const displays = displaysOf(entry);
  const plays = fresh ? displays.find(isPlayable) : undefined;
  return (
    <article class="card result">
      {displays.map((display, index) => {
        const isClosable = onClose && index === 0;
        const needsTitle = isClosable || display.operation === 'show_data';
        const title = display.title ?? (needsTitle ? labelOf(entry) : undefined);
        return (
          <div class="display" key={index} data-operation={display.operation}>
            {title && (
              <div class="display-head">
                <h2 dir="auto">{title}</h2>
                {isClosable && <IconButton icon="close" label="Close the result" onClick={onClose} />}
              </div>
            )}
            <DisplayBody
              {...{ client, display, call, floor, fresh }}
              isAsking={view.questions.length > 0}
              autoplay={display === plays}
            />
          </div>
        );
      })}
    </article>
  );
}
