import { sentencesOf } from '../../../language/claims.ts';
import type { Message, Prompt } from '../../../reasoning/model.ts';
import { textOf } from '../../../reasoning/tokens.ts';
import { turnStart } from '../../../retrieval/topic.ts';
import { type ListedTool, signature } from '../prompt/tool-list.ts';
import type { Exchange } from '../prompt/understanding.ts';
import { factsOfTool, type Step } from './facts.ts';
import { isEmptyJson } from './results.ts';
import { Vocabulary } from './words.ts';

/** A request may be completed over this many of the user's messages. */
const REQUEST_MESSAGES = 3;
/** How much of the conversation explains the last message. */
const RECALLED = { exchanges: 2, characters: 160 };
const JOINING = /\b(?:and|then|also)\b/i;

/** What the conversation holds that a call or a sentence may rest on. */
export interface Evidence {
  /** The user's last message, and the exchanges just before it. */
  latest: string;
  exchanges: Exchange[];
  /** Whether it may ask for more than one thing. */
  hasSeveralParts: boolean;
  /** Whether the reply is to news, such as the end of a slow call. That call is then its only step. */
  isNews: boolean;
  /** Whether the last follows a question. */
  isAnswer: boolean;
  /** The last and their messages before it, back to the last call that succeeded. */
  request: string;
  /** The calls since the user last spoke, and those before. */
  steps: Step[];
  earlierSteps: Step[];
  /** The request and the instruction. */
  asked: Vocabulary;
  /** The sentences of the instruction, the notes and the conversation so far, and what the tools offer. */
  facts: string[];
  /** All of those, and every result. */
  known: Vocabulary;
}

export function evidenceIn({ system, messages }: Prompt, tools: readonly ListedTool[]): Evidence {
  const start = turnStart(messages);
  const earlier = messages.slice(0, start);
  const served = earlier.findLastIndex(
    (message) => message.role === 'tool' && message.results.some(({ ok }) => ok),
  );
  const last = messages.at(-1);
  const news = last?.role === 'note' ? last.text : undefined;
  const steps = news
    ? stepsIn(messages, tools)
        .filter(({ tool }) => news.includes(tool))
        .slice(-1)
    : stepsIn(messages, tools).filter(({ at }) => at >= start);
  const earlierSteps = stepsIn(earlier, tools);
  const said = [
    ...textsOf(messages.slice(served + 1), 'user').slice(-REQUEST_MESSAGES),
    // A refusal carries what the person said in refusing, such as "Make it three".
    ...steps.filter(({ denied }) => denied).map(({ text }) => text),
  ];
  const told = [system, ...textsOf(messages, 'note'), ...textsOf(earlier, 'user')];
  const latest = textsOf(messages, 'user').at(-1) ?? '';
  return {
    latest: steps.findLast(({ denied }) => denied)?.text ?? latest,
    exchanges: exchangesIn(earlier).slice(-RECALLED.exchanges),
    hasSeveralParts: JOINING.test(latest.replace(/^\W*\w+/, '')),
    isNews: news !== undefined,
    isAnswer: textsOf(earlier, 'assistant').at(-1)?.includes('?') ?? false,
    request: said.join('\n'),
    steps,
    earlierSteps,
    asked: new Vocabulary([system, ...said]),
    facts: [
      ...told.flatMap(sentencesOf).filter((fact) => !fact.endsWith('?')),
      ...tools.flatMap(factsOfTool),
    ],
    known: new Vocabulary([system, ...tools.map((tool) => signature(tool, 'full')), ...messages.map(textOf)]),
  };
}

function exchangesIn(messages: readonly Message[]): Exchange[] {
  const exchanges: Exchange[] = [];
  for (const message of messages) {
    const last = exchanges.at(-1);
    if (message.role === 'user') exchanges.push([message.text.slice(0, RECALLED.characters), '']);
    else if (last && message.role === 'assistant') {
      const speech = message.parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
      last[1] = speech.replace(/\s+/g, ' ').slice(0, RECALLED.characters);
    }
  }
  return exchanges;
}

function textsOf(messages: readonly Message[], role: Message['role']): string[] {
  return messages.filter((message) => message.role === role).map(textOf);
}

export function stepsIn(messages: readonly Message[], tools: readonly ListedTool[]): Step[] {
  return messages.flatMap((message, at) => {
    const before = messages[at - 1];
    if (message.role !== 'tool' || before?.role !== 'assistant') return [];
    const calls = before.parts.filter((part) => part.type === 'call');
    return message.results.map((result) => {
      const {
        readOnly = false,
        description = '',
        verb = '',
      } = tools.find(({ name }) => name === result.tool) ?? {};
      const values = calls.find(({ id }) => id === result.id)?.arguments ?? {};
      // Asked to create what exists, a server may succeed, and return an empty list of what it made.
      const madeNothing = verb === 'create' && isEmptyJson(result.text);
      const acted = result.ok && !result.pending && !readOnly && !madeNothing;
      return { ...result, arguments: values, at: at - 1, description, verb, readOnly, acted };
    });
  });
}
