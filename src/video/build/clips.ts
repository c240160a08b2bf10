import type { Clip } from '../../protocol/film.ts';
import { at, range, smooth } from '../drawing/numbers.ts';
import { type Bridge, JOIN, type Loop, sightingAt } from './loops.ts';

/** A frame to show: the picture `share` of the way from one take to another, which may be the same. */
export interface PlannedFrame {
  from: number;
  to: number;
  share: number;
}

export interface PlannedClip extends Pick<Clip, 'next'> {
  frames: PlannedFrame[];
}

/** Cuts the loops wherever a bridge leaves or enters one, and links the pieces. The first clip is a listening one. */
export function planClips(loops: Loop[], sightings: number): PlannedClip[] {
  const name = (kind: 'run' | 'join', loop: number, place: number) => `${kind} ${loop} ${place}`;
  const clips = loops.flatMap((loop, own) => {
    const other = loops.length - 1 - own;
    const exits = loop.bridges.map(({ exit }) => exit);
    const entries = at(loops, other).bridges.map(({ entry }) => entry + JOIN);
    const isSlowed = (place: number) => loop.slowed.includes(sightingAt(place, sightings));
    const join = (bridge: Bridge, into: number, frames = blend(bridge)) => {
      const next = name('run', into, bridge.entry + JOIN);
      return { name: name('join', own, bridge.exit), frames, stay: next, leave: next };
    };

    const pieces = loop.runs.flatMap(({ start, end }, index) => {
      const cuts = range(start + JOIN + 1, end).filter(
        (place) => exits.includes(place) || entries.includes(place),
      );
      const filmed = [start + JOIN, ...cuts].map((first, piece) => {
        const last = cuts[piece] ?? end;
        const times = range(first, last).flatMap((place) => (isSlowed(place) ? [place, place + 0.5] : place));
        const stay = name(last === end ? 'join' : 'run', own, last);
        const leave = exits.includes(last) ? name('join', own, last) : stay;
        return { name: name('run', own, first), frames: times.map(frameAt), stay, leave };
      });
      const onward = { exit: end, entry: at(loop.runs, (index + 1) % loop.runs.length).start };
      const turnsBack = loop.runs.length > 1;
      return [...filmed, join(onward, own, turnsBack ? turn(end, isSlowed(end - 1)) : blend(onward))];
    });
    return [...pieces, ...loop.bridges.map((bridge) => join(bridge, other))].map(
      ({ stay, leave, ...clip }) =>
        own === 0
          ? { ...clip, listening: stay, speaking: leave }
          : { ...clip, listening: leave, speaking: stay },
    );
  });

  const indexOf = (wanted: string) => clips.findIndex((clip) => clip.name === wanted);
  return clips.map(({ frames, listening, speaking }) => ({
    frames: frames.map(({ from, to, share }) => ({
      from: sightingAt(from, sightings),
      to: sightingAt(to, sightings),
      share,
    })),
    next: { listening: indexOf(listening), speaking: indexOf(speaking) },
  }));
}

/** The picture at a place, or between two. */
function frameAt(time: number): PlannedFrame {
  return { from: Math.floor(time), to: Math.ceil(time), share: time % 1 };
}

/** Both parts of the footage play on, while one gives way to the other. */
function blend({ exit, entry }: Bridge): PlannedFrame[] {
  return range(0, JOIN).map((step) => ({
    from: exit + step,
    to: entry + step,
    share: smooth((step + 1) / (JOIN + 1)),
  }));
}

/** The footage slows to a stop beyond `end` and comes back, as a thrown ball does. */
function turn(end: number, isSlowed: boolean): PlannedFrame[] {
  const speed = isSlowed ? 0.5 : 1;
  return range(1, JOIN + 1).map((step) => frameAt(end - speed + speed * step * (1 - step / (JOIN + 1))));
}
