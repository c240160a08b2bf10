import type { AssetContext } from '../../../assets/types.ts';
import type { Clock } from '../../../base/clock.ts';
import { explain } from '../../../base/errors.ts';
import type { Voice } from '../../../speech/voice.ts';
import { isPiperVoice, type KokoroVoiceId, type PiperVoiceId } from '../voices.ts';
import type { Closable } from '../workers/model-worker.ts';
import { withFallbackVoice } from './fallback.ts';
import { type Machine, thisMachine } from './machine.ts';
import { knownPace, measurePace, paceFile, rememberPace, SLOWEST_PACE } from './pace.ts';

const COUNTERPARTS: Record<PiperVoiceId, KokoroVoiceId> = {
  kristin: 'heart',
  john: 'michael',
  ljspeech: 'bella',
};

/** Four for Kokoro, and as many for the hearing, the language model and the browser. */
const SPARE_CORES = 8;
const SPARE_BYTES = 8e9;

interface Surroundings extends Pick<AssetContext, 'cache' | 'warn' | 'signal'> {
  machine?: Machine;
}

/** The Kokoro voice to try in place of a presenter's usual one, if the machine is large enough for a try. */
export function betterVoice(usual: string, { cores, bytes } = thisMachine()): KokoroVoiceId | undefined {
  return isPiperVoice(usual) && cores >= SPARE_CORES && bytes >= SPARE_BYTES
    ? COUNTERPARTS[usual]
    : undefined;
}

/** Runs `use` on the better voice, unless that is known to be too slow here. A failure is only a warning. */
export async function tryBetterVoice<Result>(
  usual: string,
  use: (better: KokoroVoiceId) => Promise<Result>,
  { cache, warn, signal, machine = thisMachine() }: Surroundings,
): Promise<Result | undefined> {
  const better = betterVoice(usual, machine);
  if (!better || ((await knownPace(cache, machine)) ?? 0) > SLOWEST_PACE) return undefined;
  return use(better).catch((error) => {
    signal.throwIfAborted();
    warn(`The voice is ${usual}, not ${better}. ${explain(error)}`);
    return undefined;
  });
}

/** The better voice where it is seen to keep up, for as long as it works, and otherwise the usual one. */
export async function loadDefaultVoice(
  usual: string,
  load: (voice: string) => Promise<Voice & Closable>,
  surroundings: Surroundings & { clock: Clock },
): Promise<Voice & Closable> {
  const { cache, warn, signal, clock, machine = thisMachine() } = surroundings;

  async function upgrade(better: KokoroVoiceId) {
    const voice = await load(better);
    const guarded = withFallbackVoice(voice, (cause) => {
      warn(`The voice is now ${usual}, not ${better}. ${explain(cause)}`);
      return load(usual);
    });
    if ((await knownPace(cache, machine)) !== undefined) return guarded;

    const pace = await measurePace(voice, clock, signal).catch(async (error) => {
      await voice.close();
      throw error;
    });
    await rememberPace(cache, machine, pace);
    if (pace <= SLOWEST_PACE) return guarded;
    await voice.close();
    warn(
      `The voice is ${usual}, since ${better} takes ${pace.toFixed(2)} s here for each second of speech. To time it again, delete ${paceFile(cache)}.`,
    );
    return undefined;
  }

  return (await tryBetterVoice(usual, upgrade, surroundings)) ?? load(usual);
}
