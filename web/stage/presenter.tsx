import { useEffect, useRef, useState } from 'preact/hooks';
import { isClosed, isListening, type View } from '../client/view.ts';
import { animate } from '../face/animate.ts';
import { Driver } from '../face/driver.ts';
import { loadRig } from '../face/load.ts';
import type { Rig } from '../face/pose.ts';
import type { Props } from './hooks.ts';
import { Icon, type IconName } from './icon.tsx';

export function Presenter({ client, view, name }: Props & { name: string }) {
  const figure = useRef<HTMLDivElement>(null);
  const [driver] = useState(() => new Driver());
  const [rig, setRig] = useState<Rig>();
  const [failed, setFailed] = useState(false);
  const face = view.session?.face;
  const closed = isClosed(view);

  useEffect(() => {
    if (!face || !figure.current) return;
    const loading = new AbortController();
    loadRig(figure.current, face, client.link, loading.signal).then(setRig, () =>
      setFailed(!loading.signal.aborted),
    );
    return () => loading.abort();
  }, [face?.id]);

  useEffect(() => {
    if (!rig) return;
    if (!closed) return animate(rig, driver, () => ({ phase: client.view.phase, shapes: client.shapes() }));
    rig.draw(new Driver().advance(0, { phase: 'idle', shapes: [], calm: true }));
  }, [rig, closed]);

  const newest = view.questions[0]?.id ?? view.shown.findLast(({ fresh }) => fresh)?.call;
  useEffect(() => {
    const own = figure.current?.closest('.scene')?.getBoundingClientRect();
    const panel = document.querySelector('.panel:not([hidden])') ?? document.querySelector('.thread');
    if (!newest || !own || !panel) return;
    const isBelow = panel.getBoundingClientRect().top >= own.bottom;
    driver.glance(isBelow ? 0.1 : 0.9, isBelow ? 0.9 : 0.15);
  }, [newest]);

  const [icon, status] = badge(view);
  return (
    <div class="scene">
      <div class="set">
        <div class="arch" />
        <div class="arch" />
        <div class="arch" />
        <div class="figure" ref={figure} role="img" aria-label={name} data-ready={rig !== undefined} />
      </div>
      {face?.kind === 'video' && <p class="ai-mark">AI presenter</p>}
      {failed && <p class="scene-fault">The presenter’s picture did not load. Reload the page to see it.</p>}
      <p class="badge" data-live={isListening(view)}>
        <Icon name={icon} />
        {status}
      </p>
    </div>
  );
}

function badge(view: View): [IconName, string] {
  if (isClosed(view)) return ['microphoneOff', view.connection === 'ended' ? 'Ended' : 'Disconnected'];
  if (view.connection === 'connecting') return ['spinner', 'Connecting'];
  if (view.connection !== 'open') return ['spinner', 'Reconnecting'];
  if (view.phase === 'speaking') return ['wave', 'Speaking'];
  if (view.phase === 'thinking') return ['dots', 'Thinking'];
  if (view.phase === 'asking') return ['dots', 'Waiting for you'];
  if (view.phase === 'listening') return ['wave', 'Hearing you'];
  if (view.microphone === 'opening') return ['spinner', 'Opening the microphone'];
  if (isListening(view)) return ['microphone', 'Listening'];
  const isPaused = view.microphone === 'on' && view.talk === 'free';
  return ['microphoneOff', isPaused ? 'Not listening while this plays' : 'Microphone off'];
}
