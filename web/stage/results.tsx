import { useLayoutEffect, useRef } from 'preact/hooks';
import { isOnStage, type StageDisplay } from '../client/transcript.ts';
import { inWords } from './arguments.tsx';
import { nameParts } from './asking.ts';
import { DisplayBody } from './display.tsx';
import type { Props } from './hooks.ts';
import { IconButton } from './icon.tsx';
import type { MediaFloor } from './media-floor.ts';

const KINDS: Record<StageDisplay['operation'], string> = {
  show_data: 'Data',
  show_video: 'Video',
  show_image: 'Image',
  play_audio: 'Audio',
  show_link: 'Link',
  show_app: 'App',
  display_text: 'Text',
};

const isPlayable = ({ operation }: StageDisplay) => operation === 'show_video' || operation === 'play_audio';

/** An app shows its call's data better than a table can. */
function worthShowing(displays: StageDisplay[]): StageDisplay[] {
  const hasApp = displays.some(({ operation }) => operation === 'show_app');
  return displays.filter(({ operation }) => !hasApp || operation !== 'show_data');
}

/** Stays mounted behind a question, so that a video keeps its place. */
export function Results({ client, view, floor, hidden }: Props & { floor: MediaFloor; hidden: boolean }) {
  const panel = useRef<HTMLElement>(null);
  const newest = view.shown.at(-1)?.call;

  // Not `scrollIntoView`, which would also scroll a page that embeds us.
  useLayoutEffect(() => {
    const last = panel.current?.lastElementChild;
    if (!hidden && last instanceof HTMLElement) panel.current?.scrollTo(0, last.offsetTop);
  }, [hidden, newest]);

  return (
    <section class="panel results" ref={panel} aria-label="Results" hidden={hidden}>
      {view.shown.map(({ call, fresh }) => {
        const entry = view.transcript.findLast((entry) => entry.kind === 'tool' && entry.call === call);
        if (entry?.kind !== 'tool') return null;
        const displays = worthShowing(entry.result?.displays.filter(isOnStage) ?? []);
        const plays = fresh ? displays.find(isPlayable) : undefined;
        return (
          <article class="card result" key={call}>
            {displays.map((display, index) => (
              <div class="display" key={index} data-kind={KINDS[display.operation]}>
                <div class="display-head">
                  <div>
                    {display.title && <h2 dir="auto">{display.title}</h2>}
                    {display.operation === 'show_data' && <h2>{inWords(nameParts(entry.tool).tool)}</h2>}
                    {index === 0 && (
                      <p class="hint">
                        {KINDS[display.operation]} from <code>{entry.tool}</code>
                      </p>
                    )}
                  </div>
                  {index === 0 && (
                    <IconButton
                      icon="close"
                      label="Close the result"
                      onClick={() => client.hideResult(call)}
                    />
                  )}
                </div>
                <DisplayBody
                  display={display}
                  link={client.link}
                  call={call}
                  floor={floor}
                  autoplay={display === plays}
                  onFailed={() => fresh && client.reportFailedDisplay(call)}
                />
              </div>
            ))}
          </article>
        );
      })}
    </section>
  );
}
