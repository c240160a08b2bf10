import type { Clip } from '../../protocol/film.ts';
import { at, range, smooth } from '../drawing/numbers.ts';
import { type Bridge, type Loop, sightingAt } from './loops.ts';
import { JOIN } from './runs.ts';

/** A frame to show: the index of a sighting, or the picture `share` of the way from one frame to another. */
export type PlannedFrame = number | { from: PlannedFrame; to: PlannedFrame; share: number };

export interface PlannedClip extends Pick<Clip, 'next'> {
  frames: PlannedFrame[];
}

/** The sightings that a frame is made from. */
export function sourcesOf(frame: PlannedFrame): number[] {
  return typeof frame === 'number' ? [frame] : [frame.from, frame.to].flatMap(sourcesOf);
}

/** Cuts the loops wherever a bridge leaves or enters one, and links the pieces. The first clip is a listening one. */
export function planClips(loops: Loop[], sightings: number): PlannedClip[] {
  const name = (kind: 'run' | 'join', loop: number, place: number) => `${kind} ${loop} ${place}`;
  const frameAt = (place: number) => sightingAt(place, sightings);

  const clips = loops.flatMap((loop, own) => {
    const other = loops.length - 1 - own;
    const exits = loop.bridges.map(({ exit }) => exit);
    const entries = at(loops, other).bridges.map(({ entry }) => entry + JOIN);
    const join = ({ exit, entry }: Bridge, into: number, frames: PlannedFrame[]) => {
      const next = name('run', into, entry + JOIN);
      return { name: name('join', own, exit), frames, stay: next, leave: next };
    };

    const pieces = loop.runs.flatMap(({ start, end }, index) => {
      const cuts = range(start + JOIN + 1, end).filter(
        (place) => exits.includes(place) || entries.includes(place),
      );
      const filmed = [start + JOIN, ...cuts].map((first, piece) => {
        const last = cuts[piece] ?? end;
        const frames = withSlowing(range(first, last).map(frameAt), frameAt(last), loop);
        const stay = name(last === end ? 'join' : 'run', own, last);
        const leave = exits.includes(last) ? name('join', own, last) : stay;
        return { name: name('run', own, first), frames, stay, leave };
      });
      const onward = { exit: end, entry: at(loop.runs, (index + 1) % loop.runs.length).start };
      const frames = loop.runs.length > 1 ? turn(end, frameAt) : blend(onward, frameAt);
      return [...filmed, join(onward, own, withSlowing(frames, frameAt(onward.entry + JOIN), loop))];
    });
    const bridges = loop.bridges.map((bridge) => join(bridge, other, blend(bridge, frameAt)));
    return [...pieces, ...bridges].map(({ stay, leave, ...clip }) =>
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

/** Both parts of the footage play on, while one gives way to the other. */
function blend({ exit, entry }: Bridge, frameAt: (place: number) => number): PlannedFrame[] {
  return range(0, JOIN).map((step) => ({
    from: frameAt(exit + step),
    to: frameAt(entry + step),
    share: smooth((step + 1) / (JOIN + 1)),
  }));
}

/** The footage slows to a stop beyond `end` and comes back, as a thrown ball does. */
function turn(end: number, frameAt: (place: number) => number): PlannedFrame[] {
  return range(1, JOIN + 1).map((step) => {
    const time = end - 1 + step * (1 - step / (JOIN + 1));
    return { from: frameAt(Math.floor(time)), to: frameAt(Math.floor(time) + 1), share: time % 1 };
  });
}

/** Puts a frame halfway after each that the loop slows. `following` is the one that comes after them all. */
function withSlowing(frames: PlannedFrame[], following: PlannedFrame, { slowed }: Loop): PlannedFrame[] {
  return frames.flatMap((frame, index) => {
    const halfway = { from: frame, to: frames[index + 1] ?? following, share: 0.5 };
    return sourcesOf(frame).every((source) => slowed.includes(source)) ? [frame, halfway] : [frame];
  });
}
