import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import { isPiperVoice, type KokoroVoiceId, type PiperVoiceId } from '../voices.ts';

const COUNTERPARTS: Record<PiperVoiceId, KokoroVoiceId> = {
  kristin: 'heart',
  john: 'michael',
  ljspeech: 'bella',
};

/** Four for Kokoro, and as many for the hearing, the language model and the browser. */
const SPARE_CORES = 8;
const SPARE_BYTES = 8e9;
/** A container's limit, which Node 20 does not count: microseconds allowed, and in what period. */
const CPU_QUOTA = '/sys/fs/cgroup/cpu.max';

export function thisMachine(): { cores: number; bytes: number } {
  const [allowed, period] = existsSync(CPU_QUOTA) ? readFileSync(CPU_QUOTA, 'utf8').split(' ') : [];
  return {
    cores: Math.min(availableParallelism(), Number(allowed) / Number(period) || Infinity),
    bytes: Math.min(totalmem(), process.constrainedMemory() || Infinity),
  };
}

/** The voice to use for a presenter's usual one, if the machine can afford it. */
export function betterVoice(usual: string, { cores, bytes } = thisMachine()): KokoroVoiceId | undefined {
  return isPiperVoice(usual) && cores >= SPARE_CORES && bytes >= SPARE_BYTES
    ? COUNTERPARTS[usual]
    : undefined;
}
