import { isObject } from '../../../base/json.ts';
import { sentencesOf } from '../../../language/claims.ts';
import type { Message, Opaque, Prompt } from '../../../reasoning/model.ts';
import { textOf } from '../../../reasoning/tokens.ts';
import { turnStart } from '../../../retrieval/topic.ts';
import { type ListedTool, signature } from '../prompt/tool-list.ts';
import { factsOfTool, type Step } from './facts.ts';
import { Vocabulary } from './words.ts';

/** A request may be completed over this many of the user's messages. */
const REQUEST_MESSAGES = 3;

type Purpose = Pick<Step, 'goal' | 'isForced'>;

/** What the conversation holds that a call or a sentence may rest on. */
export interface Evidence {
  /** The user's last message, and the two before it. */
  latest: string;
  previous: string[];
  /** The server of the latest call before this turn. */
  lastServer: string | undefined;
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
    : stepsIn(messages.slice(start), tools);
  const earlierSteps = stepsIn(earlier, tools);
  const said = [
    ...textsOf(messages.slice(served + 1), 'user').slice(-REQUEST_MESSAGES),
    // A refusal carries what the person said in refusing, such as "Make it three".
    ...steps.filter(({ denied }) => denied).map(({ text }) => text),
  ];
  const told = [system, ...textsOf(messages, 'note'), ...textsOf(earlier, 'user')];
  return {
    latest: steps.findLast(({ denied }) => denied)?.text ?? textsOf(messages, 'user').at(-1) ?? '',
    previous: textsOf(earlier, 'user').slice(-2),
    lastServer: tools.find(({ name }) => name === earlierSteps.at(-1)?.tool)?.server,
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

/** A call carries its purpose through the log, since the model's process keeps nothing of a conversation. */
export function marked(purpose: Purpose): Opaque | undefined {
  return purpose.goal || purpose.isForced ? { embedded: { ...purpose } } : undefined;
}

function purposeOf({ embedded }: Opaque = {}): Purpose {
  const { goal, isForced } = isObject(embedded) ? embedded : {};
  return { goal: typeof goal === 'string' ? goal : undefined, isForced: isForced === true };
}

function textsOf(messages: readonly Message[], role: Message['role']): string[] {
  return messages.filter((message) => message.role === role).map(textOf);
}

function stepsIn(messages: readonly Message[], tools: readonly ListedTool[]): Step[] {
  return messages.flatMap((message, at) => {
    const before = messages[at - 1];
    if (message.role !== 'tool' || before?.role !== 'assistant') return [];
    const calls = before.parts.filter((part) => part.type === 'call');
    return message.results.map((result) => {
      const { readOnly, description = '' } = tools.find(({ name }) => name === result.tool) ?? {};
      const call = calls.find(({ id }) => id === result.id);
      const acted = result.ok && !result.pending && !readOnly;
      return { ...result, arguments: call?.arguments ?? {}, description, acted, ...purposeOf(call?.opaque) };
    });
  });
}
