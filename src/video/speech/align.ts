// Times the sounds of a recording, by lining it up with a voice that says the same words and knows its own timings.
import { MICROPHONE_RATE, type Viseme, type VisemeCue } from '../../protocol/audio.ts';
import { type Shape, shapesOf } from '../../protocol/shapes.ts';
import { resampledWhole } from '../../speech/resample.ts';
import { largest, toFloats, toIntegers } from '../../speech/samples.ts';
import { addCue } from '../../speech/visemes.ts';
import type { SpeechChunk } from '../../speech/voice.ts';
import { byColumn, cheapest, deviation, quantile, runsOf } from '../build/statistics.ts';
import { at, clamp, distance, mean, range, weighted } from '../drawing/numbers.ts';
import { cepstraOf, HOP, powerOf, spectraOf } from './spectrum.ts';

/** The throats that the speaker's is compared with, against the voice's. */
const STRETCHES = [0.9, 1.05, 1.2];
/** What it costs to move on by none, one, two or three hops of the voice in one hop of the recording. */
const STEP_COSTS = [1.6, 0, 0.9, 2.3];
/** Decibels below loud speech: where a hop is surely a pause, and where it surely is not. */
const PAUSE_LEVELS = { surely: -30, never: -16 };
/** What a pause costs at those levels. A good match of sounds costs about 3. */
const PAUSE_COSTS = { surely: 1, never: 8 };
/** A silence of fewer hops is the closure before a consonant. */
const SHORTEST_PAUSE = 12;
/** The embedded voices' peak, which a shape's loudness is judged against. */
const PEAK = 0.8;

/** A hop of the voice or, without a `sound`, a pause that the speaker may make there. */
interface State {
  viseme: Viseme;
  sound?: number[];
}

/** The shapes of a recording at `MICROPHONE_RATE`, given the same words as a voice said them. */
export function alignShapes(recording: Int16Array, voiced: SpeechChunk[]): Shape[] {
  const sound = toFloats(recording);
  const spectra = spectraOf(sound);
  if (spectra.length === 0 || largest(sound) === 0) return [];
  const states = statesOf(voiced);
  const pauseCosts = levelsOf(spectra).map((level) => {
    const share = clamp((level - PAUSE_LEVELS.surely) / (PAUSE_LEVELS.never - PAUSE_LEVELS.surely));
    return PAUSE_COSTS.surely + share * (PAUSE_COSTS.never - PAUSE_COSTS.surely);
  });
  const paths = STRETCHES.map((stretch) => bestPath(describe(spectra, stretch), pauseCosts, states));
  const visemes = (cheapest(paths, ({ cost }) => cost)?.path ?? []).map((state) => at(states, state).viseme);

  for (const { start, end } of runsOf(visemes.length, (hop) => visemes[hop] === 'sil')) {
    if (start > 0 && end - start < SHORTEST_PAUSE) visemes.fill(visemes[end] ?? 'sil', start, end);
  }
  const cues: VisemeCue[] = [];
  for (const [hop, viseme] of visemes.entries()) addCue(cues, viseme, hop * HOP);
  const samples = toIntegers(sound, PEAK / largest(sound));
  return shapesOf({ samples, sampleRate: MICROPHONE_RATE, visemes: cues }, 'sil');
}

/** The power of loud speech. */
const loudPower = (spectra: number[][]) => quantile(spectra.map(powerOf), 0.97) + 1e-9;

/** In decibels against loud speech. */
function levelsOf(spectra: number[][]): number[] {
  const loud = loudPower(spectra);
  return spectra.map((spectrum) => 10 * Math.log10(powerOf(spectrum) / loud + 1e-9));
}

/** Each hop's cepstrum and its change, scaled so that the speaker and the microphone make little difference. */
function describe(spectra: number[][], stretch: number): number[][] {
  const cepstra = cepstraOf(spectra, stretch, 2e-5 * loudPower(spectra));
  const levels = levelsOf(spectra);
  const rows = cepstra.map((own, hop) => [
    ...own,
    ...weighted([cepstra[hop + 2] ?? own, cepstra[hop - 2] ?? own], [1, -1]),
  ]);
  const spoken = rows.filter((_, hop) => at(levels, hop) > PAUSE_LEVELS.surely);
  if (spoken.length === 0) return rows;
  const [middles, spreads] = [byColumn(spoken, mean), byColumn(spoken, deviation)];
  // The first two orders are the level and the tilt, which say most about the kind of sound.
  const orders = at(cepstra, 0).length;
  const importance = (index: number) => (index < orders ? 1 : 0.7) * (index % orders < 2 ? 1.6 : 1);
  return rows.map((row) =>
    row.map((value, i) => (importance(i) * (value - at(middles, i))) / (at(spreads, i) + 1e-6)),
  );
}

function statesOf(voiced: SpeechChunk[]): State[] {
  const hops = voiced.flatMap(({ samples, sampleRate, visemes, words }) => {
    const hopOf = (sample: number) => Math.round((sample * MICROPHONE_RATE) / sampleRate / HOP);
    return spectraOf(resampledWhole(toFloats(samples), sampleRate, MICROPHONE_RATE)).map((spectrum, hop) => ({
      spectrum,
      viseme: visemes.findLast((cue) => hopOf(cue.at) <= hop)?.viseme ?? 'sil',
      followsWord: words.some((word) => hopOf(word.at) === hop),
    }));
  });
  const sounds = describe(
    hops.map(({ spectrum }) => spectrum),
    1,
  );
  const states: State[] = [{ viseme: 'sil' }];
  const mayPause = () => states.at(-1)?.sound && states.push({ viseme: 'sil' });
  for (const [hop, { viseme, followsWord }] of hops.entries()) {
    if (followsWord || viseme === 'sil') mayPause();
    if (viseme === 'sil') continue;
    // A voice's p or b can be so brief that a path would step right over it.
    const repeats = viseme === 'PP' && hops[hop - 1]?.viseme !== 'PP' ? STEP_COSTS.length - 1 : 1;
    for (let count = 0; count < repeats; count++) states.push({ viseme, sound: at(sounds, hop) });
  }
  mayPause();
  return states;
}

/** The state for each hop of the recording, by the Viterbi algorithm. The path is empty if the words cannot fit. */
function bestPath(heard: number[][], pauseCosts: number[], states: State[]) {
  let costs = Float64Array.from(states, (_, state) => (state === 0 ? 0 : Infinity));
  const steps = heard.map((hop, time) => {
    const taken = new Uint8Array(states.length);
    const before = costs;
    costs = before.map((_, state) => {
      const { sound } = at(states, state);
      let least = Infinity;
      for (let step = 0; step < STEP_COSTS.length && step <= state; step++) {
        const cost = at(before, state - step) + (sound || step > 0 ? at(STEP_COSTS, step) : 0);
        if (cost >= least) continue;
        least = cost;
        taken[state] = step;
      }
      return least + (sound ? distance(sound, hop) : at(pauseCosts, time));
    });
    return taken;
  });
  let state = states.length - 1;
  const cost = at(costs, state);
  const path = range(0, cost < Infinity ? heard.length : 0);
  for (const time of path.toReversed()) {
    path[time] = state;
    state -= at(at(steps, time), state);
  }
  return { cost, path };
}
