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
  const frame = (from: number, to: number, share: number) => ({
    from: sightingAt(from, sightings),
    to: sightingAt(to, sightings),
    share,
  });

  const clips = loops.flatMap(({ runs, bridges, slowed }, own) => {
    const other = loops.length - 1 - own;
    const exits = bridges.map(({ exit }) => exit);
    const entries = at(loops, other).bridges.map(({ entry }) => entry + JOIN);
    const join = ({ exit, entry }: Bridge, into: number) => ({
      name: name('join', own, exit),
      frames: range(0, JOIN).map((step) => frame(exit + step, entry + step, smooth((step + 1) / (JOIN + 1)))),
      stay: name('run', into, entry + JOIN),
      leave: name('run', into, entry + JOIN),
    });
    const framesAt = (place: number) => [
      frame(place, place, 0),
      ...(slowed.includes(sightingAt(place, sightings)) ? [frame(place, place + 1, 0.5)] : []),
    ];
    const pieces = runs.flatMap(({ start, end }, index) => {
      const cuts = range(start + JOIN + 1, end).filter(
        (place) => exits.includes(place) || entries.includes(place),
      );
      const filmed = [start + JOIN, ...cuts].map((first, piece) => {
        const last = cuts[piece] ?? end;
        const stay = name(last === end ? 'join' : 'run', own, last);
        const leave = exits.includes(last) ? name('join', own, last) : stay;
        return {
          name: name('run', own, first),
          frames: range(first, last).flatMap(framesAt),
          stay,
          leave,
        };
      });
      return [...filmed, join({ exit: end, entry: at(runs, (index + 1) % runs.length).start }, own)];
    });
    return [...pieces, ...bridges.map((bridge) => join(bridge, other))].map(({ stay, leave, ...clip }) =>
      own === 0
        ? { ...clip, listening: stay, speaking: leave }
        : { ...clip, listening: leave, speaking: stay },
    );
  });
  const indexOf = (wanted: string) => clips.findIndex((clip) => clip.name === wanted);
  return clips.map(({ frames, listening, speaking }) => ({
    frames,
    next: { listening: indexOf(listening), speaking: indexOf(speaking) },
  }));
}
