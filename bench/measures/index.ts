import type { Bench } from './bench.ts';
import { embeddedDelay, greetingDelay } from './browser.ts';
import { capacity } from './capacity.ts';
import { PLAIN, WITH_TOOL } from './contestants.ts';
import { answerDelay, phraseGaps, toolFirstSound } from './latency.ts';
import { perSession } from './per-session.ts';
import type { Goal, Result } from './row.ts';
import { cpuPerToolTurn } from './text-turns.ts';
import { bargeIn, cutOffs } from './turn-taking.ts';

export interface Measure {
  unit: string;
  goal?: Goal;
  run(bench: Bench): Promise<Result>;
}

const HALF = { ratio: 0.5 };
const NO_MORE = { ratio: 1 };

export const MEASURES: Record<string, Measure> = {
  plain_streaming: { unit: 'ms', goal: HALF, run: (bench) => answerDelay(bench, PLAIN) },
  plain_batch: { unit: 'ms', goal: HALF, run: (bench) => answerDelay(bench, { ...PLAIN, hearing: 'batch' }) },
  tool_answer: { unit: 'ms', goal: HALF, run: (bench) => answerDelay(bench, WITH_TOOL) },
  tool_first_sound: { unit: 'ms', goal: { ratio: 0.3 }, run: toolFirstSound },
  barge_in: { unit: 'ms', goal: HALF, run: bargeIn },
  cut_offs: { unit: '%', goal: NO_MORE, run: (bench) => cutOffs(bench, 'streaming') },
  cut_offs_batch: { unit: '%', goal: NO_MORE, run: (bench) => cutOffs(bench, 'batch') },
  plain_token_voice: { unit: 'ms', run: (bench) => answerDelay(bench, { ...PLAIN, voice: 'tokens' }) },
  phrase_gaps: { unit: 'ms', run: phraseGaps },
  cpu_per_session: { unit: '% of a core', goal: HALF, run: (bench) => perSession(bench, 'cpu') },
  memory_per_session: { unit: 'MB', goal: HALF, run: (bench) => perSession(bench, 'memory') },
  cpu_per_tool_turn: { unit: 'ms', goal: HALF, run: cpuPerToolTurn },
  capacity: { unit: 'conversations', goal: { least: 200 }, run: capacity },
  browser_greeting: { unit: 'ms', goal: { most: 700 }, run: greetingDelay },
  browser_scripted_model: { unit: 'ms', goal: { most: 900 }, run: (bench) => embeddedDelay(bench) },
  browser_embedded_model: { unit: 'ms', run: (bench) => embeddedDelay(bench, 'embedded') },
};
