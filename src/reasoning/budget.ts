import type { Message, Model, Prompt } from './model.ts';
import { clip, tokensIn, tokensOf } from './tokens.ts';

/** However much the instruction and tools take, the conversation gets this much. */
const LEAST_ROOM = 500;
const KEPT_OF_OLD_OUTPUT = 40;
const PRUNED = ' [The rest was dropped to save space.]';

export interface BudgetedModel extends Model {
  /** The most tokens in one prompt. */
  readonly budget: number;
  /** What the instruction and tools took in the latest prompt. */
  readonly overhead: number;
}

/**
 * Holds one conversation's prompts to a budget. Compaction normally keeps them well under it; when
 * that has fallen behind, the oldest is left out, because a reply must never wait.
 * `toolShare` is how much of the tools' JSON the model reads.
 */
export function withBudget(model: Model, budget: number, toolShare = 1): BudgetedModel {
  let overhead = 0;
  const within = (prompt: Prompt): Prompt => {
    const fixed = tokensIn(prompt.system) + Math.ceil(toolShare * tokensOf(prompt.tools));
    if (prompt.toolChoice === 'auto') overhead = fixed;
    return { ...prompt, messages: fitted(prompt.messages, Math.max(budget - fixed, LEAST_ROOM)) };
  };
  return {
    name: model.name,
    resultBudget: Math.min(model.resultBudget, Math.max(budget, LEAST_ROOM)),
    budget,
    get overhead() {
      return overhead;
    },
    generate: (prompt, signal) => model.generate(within(prompt), signal),
    preload: async (prompt, signal) => model.preload?.(within(prompt), signal),
  };
}

/** A tool message with only the start of each result. Any other message is returned as it is. */
export function pruned(message: Message): Message {
  const isLong = (text: string) => tokensIn(text) > 2 * KEPT_OF_OLD_OUTPUT;
  if (message.role !== 'tool' || !message.results.some(({ text }) => isLong(text))) return message;
  const results = message.results.map((result) =>
    isLong(result.text) ? { ...result, text: clip(result.text, KEPT_OF_OLD_OUTPUT) + PRUNED } : result,
  );
  return { role: 'tool', results };
}

function fitted(all: readonly Message[], room: number): readonly Message[] {
  let excess = tokensOf(all) - room;
  if (excess <= 0) return all;
  const messages = [...all];
  const replace = (at: number, count: number, ...shorter: Message[]) => {
    excess -= tokensOf(messages.splice(at, count, ...shorter)) - tokensOf(shorter);
  };

  for (const [at, message] of all.slice(0, -1).entries()) if (excess > 0) replace(at, 1, pruned(message));
  // A note that opens the history is the memory of all that went before.
  const oldest = messages[0]?.role === 'note' ? 1 : 0;
  while (excess > 0) {
    const next = messages.findIndex(({ role }, at) => at > oldest && role === 'user');
    if (next < 0) break;
    replace(oldest, next - oldest);
  }
  for (const [at, message] of messages.entries()) if (excess > 0) replace(at, 1, shortened(message, excess));
  return messages;
}

/** The last resort, for one turn that is too big by itself. */
function shortened(message: Message, by: number): Message {
  const cut = (text: string, tokens: number) => {
    const keep = Math.max(tokensIn(text) - tokens - tokensIn(PRUNED), 2 * KEPT_OF_OLD_OUTPUT);
    return keep + tokensIn(PRUNED) < tokensIn(text) ? clip(text, keep) + PRUNED : text;
  };
  if (message.role === 'assistant') return message;
  if (message.role !== 'tool') return { ...message, text: cut(message.text, by) };
  const total = tokensOf([message]);
  const share = (text: string) => Math.ceil((1.1 * by * tokensIn(text)) / total);
  return {
    role: 'tool',
    results: message.results.map((result) => ({ ...result, text: cut(result.text, share(result.text)) })),
  };
}
