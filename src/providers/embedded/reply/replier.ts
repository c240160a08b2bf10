import {
  type Message,
  type ModelEvent,
  type Passage,
  type Prompt,
  SEARCH_DOCUMENTS,
} from '../../../reasoning/model.ts';
import { textOf } from '../../../reasoning/tokens.ts';
import { ARGUMENT_TOKENS } from '../arguments/draft.ts';
import { Continuation } from '../decoding/continuation.ts';
import { Judge } from '../decoding/judge.ts';
import { spacedJson } from '../grammar/json.ts';
import { CHECKS } from '../prompt/checks.ts';
import { withDates } from '../prompt/dates.ts';
import { shortenHashes } from '../prompt/hashes.ts';
import { layOut } from '../prompt/layout.ts';
import { READING } from '../prompt/reading.ts';
import { listTools } from '../prompt/tool-list.ts';
import { type Turn, user } from '../prompt/turns.ts';
import { UNDERSTANDING } from '../prompt/understanding.ts';
import type { Decoder, Decoders } from '../runtime/decoder.ts';
import type { Token } from '../runtime/llama-types.ts';
import { Reply } from './reply.ts';

const SPEECH_TOKENS = 384;
/** For the reply's opening, and for what the model is told when it has to choose again. */
const SPARE_TOKENS = 128;

/** The embedded model as Compere's `Model`, on the far side of its process. */
export class Replier {
  readonly #decoders: Decoders;

  constructor(decoders: Decoders) {
    this.#decoders = decoders;
  }

  /** Reads what comes before the conversation and keeps it for the next run. Nothing that was said is kept. */
  async prepare(prompt: Prompt, signal: AbortSignal): Promise<void> {
    await this.#decoders.main.remember(this.#awaitingUser({ ...prompt, messages: [] }), signal);
  }

  async preload(prompt: Prompt, signal: AbortSignal): Promise<void> {
    const { main, side } = this.#decoders;
    await main.predict(this.#awaitingUser(prompt), signal);
    const judge = new Judge(side, signal);
    const hasDocuments = prompt.tools.some(({ name }) => name.endsWith(SEARCH_DOCUMENTS));
    for (const check of [UNDERSTANDING, ...(hasDocuments ? [READING] : []), ...CHECKS])
      await judge.prepare(check);
  }

  /** `maxTokens` shortens only speech, since half a call is of no use. */
  async *generate(given: Prompt, signal: AbortSignal, maxTokens = SPEECH_TOKENS): AsyncGenerator<ModelEvent> {
    const { main, side } = this.#decoders;
    const most = Math.min(maxTokens, SPEECH_TOKENS);
    const { shortened, restore } = shortenHashes(conversationIn(given));
    const prompt = { ...given, messages: shortened };
    const isWriting = prompt.toolChoice === 'none' && prompt.tools.length === 0;
    const turns = isWriting ? plainTurns(given) : turnsOf(prompt, main);
    const passages = passagesIn(given.messages);
    const begin = (read: readonly Turn[]) => new Continuation(main, main.render(read), signal);
    const turnsFor = (messages: readonly Message[]) => turnsOf({ ...prompt, messages }, main);
    const events = isWriting
      ? write(begin(turns), most)
      : new Reply({ turnsFor, begin, judge: new Judge(side, signal), prompt, passages, most }).run();
    let written = '';
    for await (const event of events) {
      if (event.type === 'text') written += event.text;
      if (event.type === 'call') written += spacedJson(event.arguments);
      yield event.type === 'call' ? { ...event, arguments: restore(event.arguments) } : event;
    }
    yield {
      type: 'usage',
      inputTokens: main.render(turns).length,
      outputTokens: main.tokenize(written).length,
    };
  }

  #awaitingUser(prompt: Prompt): Token[] {
    const { main } = this.#decoders;
    // Some chat templates insist on a user's turn.
    const messages: Message[] = [
      ...shortenHashes(conversationIn(prompt)).shortened,
      { role: 'user', text: 'Hi' },
    ];
    return main.render(turnsOf({ ...prompt, messages }, main));
  }
}

function turnsOf(prompt: Prompt, decoder: Decoder): Turn[] {
  const tokens = decoder.contextSize - Math.max(ARGUMENT_TOKENS, SPEECH_TOKENS) - SPARE_TOKENS;
  return layOut(prompt, listTools(prompt.tools), { tokens, count: (text) => decoder.tokenize(text).length });
}

/** Passages are read apart. A person who went on after a pause made one request, not two. */
function conversationIn({ messages, ...prompt }: Prompt): readonly Message[] {
  const kept: Message[] = [];
  for (const message of messages) {
    const last = kept.at(-1);
    if (message.role === 'user' && last?.role === 'user')
      kept.splice(-1, 1, { ...last, text: `${last.text} ${message.text}` });
    else if (message.role !== 'note' || !message.passages) kept.push(message);
  }
  return withDates({ ...prompt, messages: kept });
}

function passagesIn(messages: readonly Message[]): readonly Passage[] {
  return messages.flatMap((message) => (message.role === 'note' ? (message.passages ?? []) : []));
}

function plainTurns({ system, messages }: Prompt): Turn[] {
  return [{ role: 'system', text: system }, user(messages.map(textOf).join('\n'))];
}

/** Text that nobody will hear, such as a summary, needs no tools and no checks. */
async function* write(reply: Continuation, most: number): AsyncGenerator<ModelEvent> {
  for await (const text of reply.sentences(most)) yield { type: 'text', text };
}
