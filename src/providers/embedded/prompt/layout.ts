import { usageError } from '../../../base/errors.ts';
import type { Message, Prompt } from '../../../reasoning/model.ts';
import { briefing } from './briefing.ts';
import { withoutDetours } from './detours.ts';
import { type ListedTool, toolList } from './tool-list.ts';
import { type Turn, turnOf } from './turns.ts';

/** A longer list of tools is written briefly. */
const FULL_LIST_TOKENS = 1000;
/** The least room that the briefing must leave for the conversation. */
const LEAST_HISTORY_TOKENS = 400;
/** What stays when the context is full. It must all be read again, so it is little. */
const KEPT_HISTORY_TOKENS = 500;
/** At least what a chat template puts around one turn. */
const TURN_OVERHEAD_TOKENS = 10;

export interface Room {
  /** For the whole prompt. */
  tokens: number;
  count(text: string): number;
}

/** The turns that the model reads: the briefing, then as much of the conversation as fits. */
export function layOut(prompt: Prompt, tools: readonly ListedTool[], room: Room): Turn[] {
  const sizeOf = (turns: Turn[]) =>
    turns.reduce((sum, turn) => sum + room.count(turn.text) + TURN_OVERHEAD_TOKENS, 0);
  const full = toolList(tools, 'full');
  const list = room.count(full.join('\n')) <= FULL_LIST_TOKENS ? full : toolList(tools, 'brief');
  const head = briefing(prompt.system, list, false);
  const space = room.tokens - sizeOf(head);
  if (space < LEAST_HISTORY_TOKENS) {
    throw usageError(
      `The instruction and ${tools.length} tools take ${sizeOf(head)} tokens, and the embedded model has room for ${room.tokens - LEAST_HISTORY_TOKENS}.`,
      'Offer fewer tools with allowed_tools, shorten the instruction, or choose a larger model with --llm-model.',
    );
  }

  const exchanges = splitExchanges(withoutDetours(prompt.messages, tools)).map((messages) => {
    const turns = messages.map((message) => turnOf(message, tools));
    return { turns, size: sizeOf(turns) };
  });
  const latest = exchanges.at(-1)?.size ?? 0;
  if (latest > space) {
    throw usageError(
      `The last message and its tool results take ${latest} tokens, and the embedded model has room for ${space}.`,
      'Say it more briefly, offer fewer tools, or choose a larger model with --llm-model.',
    );
  }
  const history = newestThatFit(exchanges, space).flatMap(({ turns }) => turns);
  return [...briefing(prompt.system, list, history[0]?.role === 'assistant'), ...history];
}

/** An exchange is what the user said and all that followed from it. */
function splitExchanges(messages: readonly Message[]): Message[][] {
  const exchanges: Message[][] = [];
  for (const message of messages) {
    if (message.role === 'user' || exchanges.length === 0) exchanges.push([]);
    exchanges.at(-1)?.push(message);
  }
  return exchanges;
}

/** Replays the conversation's growth, so that the cut stays where it was until the space is full again. */
function newestThatFit<T extends { size: number }>(exchanges: T[], space: number): T[] {
  const kept: T[] = [];
  let size = 0;
  for (const exchange of exchanges) {
    kept.push(exchange);
    size += exchange.size;
    if (size <= space) continue;
    while (kept.length > 1 && size > Math.min(KEPT_HISTORY_TOKENS, space / 2))
      size -= kept.shift()?.size ?? 0;
  }
  return kept;
}
