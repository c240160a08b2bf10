import type { Message, OfferedTool } from '../../reasoning/model.ts';
import { RUN_CODE } from '../../reasoning/rlm.ts';
import { tokensOf } from '../../reasoning/tokens.ts';
import { termsOf } from '../terms.ts';
import { byRank, topicOf, turnStart } from '../topic.ts';
import type { ToolLimits } from './limits.ts';
import type { Match, ToolIndex } from './tool-index.ts';

/** A tool is in use for this many turns after its last call. */
const IN_USE_TURNS = 6;
/** Of the places, for what the turns before were about. */
const EARLIER_SHARE = 0.2;
const SHORT_REPLY_TERMS = 3;
/** The offer is chosen again when it lacks one of this many best matches. */
const WATCHED = 8;
const QUOTED_NAME = /(?<=["'`])[^"'`\n/]+\/[^"'`\n]+(?=["'`])/g;

export interface Situation {
  messages: readonly Message[];
  /** The names last offered, in their order. */
  kept: readonly string[];
  /** What the model's own searches have found in this reply, the most wanted first. */
  found: readonly string[];
  /** The places that Compere's own tools take. */
  taken: number;
}

/** The tools to offer. They are those offered last, unless one that is needed is missing. */
export async function choose(
  index: ToolIndex,
  { offer, isCostly }: ToolLimits,
  situation: Situation,
): Promise<OfferedTool[]> {
  const room = { ...offer, count: offer.count - situation.taken };
  const { latest, answered, asked } = topicOf(situation.messages);
  const isShort = termsOf(latest).length <= SHORT_REPLY_TERMS;
  // The answer is a new text to embed, which only a short reply to it is worth.
  const before = isShort ? [answered, ...asked] : asked;
  const [matches = [], ...earlier] = await Promise.all([latest, ...before].map((text) => index.search(text)));
  const relevant = (some: Match[]) => some.filter((match) => match.isRelevant).map(({ tool }) => tool);

  const kept = index.named(situation.kept);
  const found = index.named(situation.found);
  const inUse = index.named(calledIn(situation.messages)).slice(0, Math.ceil(room.count / 2));
  const best = matches.map(({ tool }) => tool);
  const carried = [...new Set(byRank(earlier.map(relevant)))].slice(0, Math.ceil(room.count * EARLIER_SHARE));
  const first = (found.length > 0 ? found : best).slice(0, 1);
  const fresh = fitting([...first, ...inUse, ...found, ...byRank([best, carried]), ...kept], room);

  // Small talk changes nothing. A longer message that matches nothing well may still be a request.
  const mayBeRequest = relevant(matches).length > 0 || !(isShort || isCostly);
  const needed = [...inUse, ...found, ...(mayBeRequest ? best.slice(0, isCostly ? 1 : WATCHED) : [])];
  if (!isCostly) needed.push(...carried.slice(0, 1));
  const isMiss = needed.some((tool) => fresh.includes(tool) && !kept.includes(tool));
  const isSettled = kept.length > 0 || (isCostly && isShort);
  if (!isMiss && isSettled && fitting(kept, room).length === kept.length) return kept;
  // Those that stay keep their order, so that a cache holds up to the first that went.
  return [...new Set([...kept.filter((tool) => fresh.includes(tool)), ...fresh])];
}

/** The first is taken whatever its size, or a large tool could never be used. */
function fitting(tools: readonly OfferedTool[], room: ToolLimits['offer']): OfferedTool[] {
  const taken: OfferedTool[] = [];
  for (const tool of new Set(tools)) {
    const fits = taken.length < room.count && tokensOf([...taken, tool]) <= room.tokens;
    if (fits || taken.length === 0) taken.push(tool);
  }
  return taken;
}

/** Newest first. The calls that code makes are not in the history, but their names are in the code. */
function calledIn(messages: readonly Message[]): string[] {
  return messages
    .slice(turnStart(messages, IN_USE_TURNS))
    .flatMap((message) => (message.role === 'assistant' ? message.parts : []))
    .flatMap((part) => {
      if (part.type !== 'call') return [];
      return part.tool === RUN_CODE ? (String(part.arguments.code).match(QUOTED_NAME) ?? []) : [part.tool];
    })
    .reverse();
}
