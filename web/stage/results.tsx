import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Display } from '../../src/protocol/display.ts';
import { DisplayBody } from './display.tsx';
import type { Props } from './hooks.ts';
import { IconButton } from './icon.tsx';

const KINDS: Record<Display['operation'], string> = {
  show_video: 'Video',
  show_image: 'Image',
  play_audio: 'Audio',
  show_link: 'Link',
  show_app: 'App',
  display_text: 'Text',
};

/** A result's own sound gives way by this much while either side is talking. */
const UNDER_SPEECH = 0.25;

const isPlayable = ({ operation }: Display) => operation === 'show_video' || operation === 'play_audio';

/** Stays mounted behind a question, so that a video keeps its place. */
export function Results({ client, view, hidden }: Props & { hidden: boolean }) {
  const panel = useRef<HTMLElement>(null);
  const players = () => [...(panel.current?.querySelectorAll<HTMLMediaElement>('video, audio') ?? [])];
  const pauseAllBut = (kept: EventTarget | null) => {
    for (const player of players()) if (player !== kept) player.pause();
  };
  const newest = view.shown.at(-1)?.call;
  const talking = view.phase === 'speaking' || view.phase === 'listening';

  useLayoutEffect(() => {
    if (hidden) pauseAllBut(null);
    else panel.current?.lastElementChild?.scrollIntoView({ block: 'nearest' });
  }, [hidden, newest]);

  useLayoutEffect(() => {
    if (!talking) return;
    const lowered = players();
    for (const player of lowered) player.volume *= UNDER_SPEECH;
    return () => {
      for (const player of lowered) player.volume = Math.min(1, player.volume / UNDER_SPEECH);
    };
  }, [talking, newest]);

  return (
    <section
      class="panel results"
      ref={panel}
      aria-label="Results"
      hidden={hidden}
      onPlayCapture={({ target }) => pauseAllBut(target)}
    >
      {view.shown.map(({ call, fresh }) => {
        const entry = view.transcript.findLast((entry) => entry.kind === 'tool' && entry.call === call);
        if (entry?.kind !== 'tool') return null;
        const displays = entry.result?.displays ?? [];
        const plays = fresh && !hidden ? displays.find(isPlayable) : undefined;
        return (
          <article class="card result" key={call}>
            {displays.map((display, index) => (
              <div class="display" key={index} data-kind={KINDS[display.operation]}>
                <div class="display-head">
                  <div>
                    {display.title && <h2 dir="auto">{display.title}</h2>}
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
                <DisplayBody display={display} link={client.link} call={call} autoplay={display === plays} />
              </div>
            ))}
          </article>
        );
      })}
    </section>
  );
}
