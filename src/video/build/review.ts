// Decides which frames can be used, and says what to record again if too few can.
import { usageError, type Warn } from '../../base/errors.ts';
import { FOOTAGE_SECONDS } from '../../protocol/uploads.ts';
import { at, mean, range } from '../drawing/numbers.ts';
import { findCuts, otherScenes } from './cuts.ts';
import type { Footage } from './footage.ts';
import { lipActivity, measureSightings, openingOf, type Sighting, smoothedInShots } from './sightings.ts';
import { byColumn, cheapest, correlation, median, quantile } from './statistics.ts';
import type { WatchedFrame } from './watch.ts';

/** What can be wrong with a frame, and the remedy. A frame counts under the first that fits. */
const FAULTS = {
  otherScene: ['The video cuts to another scene', 'Record it in one take, with the camera standing still.'],
  noFace: [
    'No face can be seen',
    'Record the head and shoulders, well lit, with nothing in front of the face.',
  ],
  severalFaces: [
    'There is more than one face',
    'Record one person alone, with no portrait or screen behind them.',
  ],
  cutOff: ['Part of the face is outside the picture', 'Move back until the head and the neck are in it.'],
  turned: ['The head is turned too far', 'Face the camera throughout, with the script just beside it.'],
  covered: ['Something covers the mouth', 'Keep hands and microphones below the chin.'],
} as const;
type Fault = keyof typeof FAULTS;

/** Footage is refused if more than this share of it has faults. Less is left out, with a warning. */
const MOST_FAULTY = 0.25;
/** In degrees: from facing the camera, and from the person's usual pose. */
const MOST_TURN = { aside: 25, fromUsual: 18 };
/** A mouth is covered if its colours correlate less than this with their usual pattern. */
const LEAST_LIKENESS = 0.55;
/** A hand is on its way for this many frames before and after it covers the mouth. */
const COVER_MARGIN = 4;
/** Pixels between the outer corners of the eyes. */
const EYES = { least: 40, sharp: 100 };
/** These are in spans of the eyes: the gap between closed lips, and the least that speech widens it. */
export const CLOSED = 0.035;
const LEAST_OPENING = 0.04;
/** The `lipActivity` of someone who is speaking. */
export const SPEAKING = 0.005;
const LEAST_SPEECH_SECONDS = 5;

/** In frames a second. */
const RATES = { least: 12, smooth: 20 };

export function checkTiming({ seconds, filmedRate }: Footage, warn: Warn): void {
  const { least, most } = FOOTAGE_SECONDS;
  const length = `The video lasts ${seconds.toFixed(1)} seconds`;
  if (seconds < least) throw tooLittleSpeech(`${length}, which holds too little speech.`);
  if (seconds > most) throw usageError(`${length}, and the most is ${most}.`, 'Trim it to its best minute.');

  const slow = `The video has only ${Math.round(filmedRate)} frames a second`;
  const remedy =
    'Cameras slow down in dim light and on a busy computer: add light, and close other programs.';
  if (filmedRate < RATES.least) throw usageError(`${slow}.`, remedy);
  if (filmedRate < RATES.smooth) warn(`${slow}, so the head will move jerkily. ${remedy}`);
}

/** The sightings that have no fault. */
export function usableSightings(frames: WatchedFrame[], footage: Footage, warn: Warn): Sighting[] {
  const cuts = findCuts(frames.map(({ thumbnail }) => thumbnail));
  const sightings = measureSightings(frames, cuts);
  const faults = faultsOf(frames, sightings, cuts, footage);
  const reports = Object.entries(FAULTS).flatMap(([fault, [cause, remedy]]) => {
    const found = range(0, frames.length).filter((index) => faults[index] === fault);
    if (found.length === 0) return [];
    const [length, start] = [found.length / footage.rate, at(found, 0) / footage.rate];
    const when =
      found.length === frames.length
        ? 'in this video'
        : `for ${length.toFixed(1)} seconds, first at ${clock(start)}`;
    return { message: `${cause} ${when}.`, remedy, length };
  });
  const usable = sightings.filter(({ index }) => !faults[index]);
  const worst = cheapest(reports, ({ length }) => -length);
  if (worst && usable.length < (1 - MOST_FAULTY) * frames.length)
    throw usageError(worst.message, worst.remedy);

  checkSize(usable, warn);
  checkSpeech(usable, footage.rate);
  for (const { message, remedy } of reports) warn(`${message} That part is left out. ${remedy}`);
  if (cuts.length > 0) {
    const count = cuts.length === 1 ? 'a cut' : `${cuts.length} cuts, the first`;
    warn(
      `The video has ${count} at ${clock(at(cuts, 0) / footage.rate)}, so the presenter repeats sooner. ${FAULTS.otherScene[1]}`,
    );
  }
  return usable;
}

function faultsOf(frames: WatchedFrame[], sightings: Sighting[], cuts: number[], { width, height }: Footage) {
  const usualAngles = range(0, 2).map((axis) => median(sightings.map(({ angles }) => at(angles, axis))));
  const indexes = (test: (sighting: Sighting) => boolean) => sightings.filter(test).map(({ index }) => index);
  const found: Record<Fault, number[]> = {
    otherScene: otherScenes(
      frames.map(({ thumbnail }) => thumbnail),
      cuts,
    ),
    noFace: range(0, frames.length).filter((index) => !at(frames, index).tracing),
    severalFaces: indexes(({ index }) => at(frames, index).faces > 1),
    cutOff: indexes(({ points }) =>
      points.some(([x = 0, y = 0]) => x < 0 || y < 0 || x > width || y > height),
    ),
    turned: indexes(
      ({ angles }) =>
        Math.abs(angles[0]) > MOST_TURN.aside ||
        angles.some((angle, axis) => Math.abs(angle - at(usualAngles, axis)) > MOST_TURN.fromUsual),
    ),
    covered: coveredFrames(sightings),
  };
  const faults: (string | undefined)[] = [];
  for (const [fault, faulty] of Object.entries(found)) for (const index of faulty) faults[index] ??= fault;
  return faults;
}

/** The face mesh draws lips on a hand too, so the sign is that the colours there are not those of lips. */
function coveredFrames(sightings: Sighting[]): number[] {
  if (sightings.length === 0) return [];
  const patterns = sightings.map(({ colours }) => {
    const usual = byColumn(colours, mean);
    return colours.flatMap((colour) => colour.map((value, channel) => value - at(usual, channel)));
  });
  const usual = byColumn(patterns, median);
  // A hand stays for longer than an odd shape of the lips does.
  const likeness = smoothedInShots(
    sightings,
    patterns.map((pattern) => [correlation(pattern, usual) || 0]),
    2,
  ).flat();
  return sightings
    .filter((_, place) => at(likeness, place) < LEAST_LIKENESS)
    .flatMap(({ index }) => range(Math.max(0, index - COVER_MARGIN), index + COVER_MARGIN + 1));
}

function checkSize(sightings: Sighting[], warn: Warn): void {
  const eyes = median(sightings.map(({ pose }) => pose.scale));
  const remedy = 'Sit closer, or record at a higher resolution.';
  if (eyes < EYES.least) throw usageError('The face in this video is too small.', remedy);
  if (eyes < EYES.sharp) warn(`The face is small in this video, so it will look blurred. ${remedy}`);
}

function checkSpeech(sightings: Sighting[], rate: number): void {
  const openings = sightings.map(openingOf);
  const isOpened = quantile(openings, 0.98) - quantile(openings, 0.02) > LEAST_OPENING;
  const seconds = isOpened
    ? lipActivity(sightings).filter((activity) => activity > SPEAKING).length / rate
    : 0;
  if (seconds < LEAST_SPEECH_SECONDS) {
    throw tooLittleSpeech(`The lips move for ${seconds.toFixed(0)} seconds, which is too little speech.`);
  }
  if (openings.filter((opening) => opening < CLOSED).length < 3) {
    throw usageError(
      'The lips never close in this video.',
      'Begin with ten seconds of listening, with the lips together.',
    );
  }
}

const tooLittleSpeech = (message: string) =>
  usageError(
    message,
    'Record about a minute: ten seconds of listening, then talking, with the mouth in full view.',
  );

const clock = (seconds: number) =>
  `${Math.floor(seconds / 60)}:${`${Math.floor(seconds % 60)}`.padStart(2, '0')}`;
