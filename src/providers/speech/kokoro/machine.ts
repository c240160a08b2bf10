import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';

export interface Machine {
  processor: string;
  cores: number;
  bytes: number;
}

/** A container's limit, which Node 20 does not count: microseconds allowed, and in what period. */
const CPU_QUOTA = '/sys/fs/cgroup/cpu.max';

export function thisMachine(): Machine {
  const [allowed, period] = existsSync(CPU_QUOTA) ? readFileSync(CPU_QUOTA, 'utf8').split(' ') : [];
  return {
    processor: cpus()[0]?.model ?? process.arch,
    cores: Math.min(availableParallelism(), Number(allowed) / Number(period) || Infinity),
    bytes: Math.min(totalmem(), process.constrainedMemory() || Infinity),
  };
}
