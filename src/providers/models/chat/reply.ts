import * as z from 'zod/mini';
import { parseJson } from '../../../base/json.ts';
import type { Ending, Piece } from '../types.ts';
import { CallDelta, ChatCalls, opaqueOf } from './calls.ts';

/** Servers fill what they have no use for with null, false or an empty list. */
const lax = <Schema extends z.ZodMiniType>(schema: Schema) => z.catch(z.nullish(schema), undefined);
const Text = lax(z.string());
const Usage = lax(z.object({ prompt_tokens: lax(z.number()), completion_tokens: lax(z.number()) }));
const Delta = z.object({
  content: lax(z.union([z.string(), z.array(z.object({ text: Text }))])),
  refusal: Text,
  reasoning: Text,
  reasoning_content: Text,
  tool_calls: z.nullish(z.array(CallDelta)),
  extra_content: z.optional(z.unknown()),
});
const Chunk = z.object({
  choices: z.nullish(
    z.array(z.object({ delta: z.nullish(Delta), message: lax(Delta), finish_reason: Text })),
  ),
  usage: Usage,
  error: z.optional(z.unknown()),
  x_groq: lax(z.object({ usage: Usage, error: Text })),
});

export const DONE = '[DONE]';
const ENDINGS = new Map<string, Ending>([
  ['length', 'length'],
  ['model_length', 'context'],
  ['content_filter', 'filter'],
  ['error', 'broken'],
  ['abort', 'broken'],
]);

/** Reads the events of one Chat Completions reply. */
export class ChatReply {
  readonly #calls: ChatCalls;
  #isThinking = false;
  #reason: string | undefined;
  #usage: z.infer<typeof Usage>;

  constructor(aliases: ReadonlySet<string>) {
    this.#calls = new ChatCalls(aliases);
  }

  /** Text that arrived together goes on as one piece, since each costs time further down. */
  take(events: string[]): Piece[] {
    const pieces: Piece[] = [];
    for (const piece of events.flatMap((data) => [...this.#event(data)])) {
      const last = pieces.at(-1);
      if (piece.type === 'text' && last?.type === 'text' && !last.opaque && !piece.opaque)
        last.text += piece.text;
      else pieces.push(piece);
    }
    return pieces;
  }

  *end(): Generator<Piece> {
    const reason = this.#reason;
    const ending = reason ? (ENDINGS.get(reason) ?? 'stop') : 'broken';
    if (ending !== 'broken') yield* this.#endThought();
    const { prompt_tokens: inputTokens, completion_tokens: outputTokens } = this.#usage ?? {};
    const lastCalls = this.#calls.finish(ending !== 'stop');
    yield { type: 'end', ending, reason, lastCalls, inputTokens, outputTokens };
  }

  *#event(data: string): Generator<Piece> {
    if (data === DONE) {
      // Some servers give no reason, and this is all that tells their end from a cut.
      this.#reason ??= 'stop';
      return;
    }
    const chunk = Chunk.safeParse(parseJson(data)).data;
    const error = chunk
      ? chunk.error || chunk.x_groq?.error
      : `This is not a Chat Completions reply: ${data}`;
    if (!chunk || error) return yield { type: 'error', error };
    const { delta, message, finish_reason: reason } = chunk.choices?.[0] ?? {};
    this.#usage = chunk.usage ?? chunk.x_groq?.usage ?? this.#usage;
    this.#reason = reason || this.#reason;
    const said = delta ?? message;
    if (said) yield* this.#delta(said);
  }

  *#delta(delta: z.infer<typeof Delta>): Generator<Piece> {
    const field = delta.reasoning_content ? 'reasoning_content' : 'reasoning';
    const thought = delta[field];
    if (thought) {
      this.#isThinking = true;
      yield { type: 'thought', text: thought, fields: { field }, isLast: false };
    }
    const content = Array.isArray(delta.content) ? delta.content.map((part) => part.text) : [delta.content];
    const text = [...content, delta.refusal].join('');
    const opaque = opaqueOf(delta.extra_content);
    if (text || delta.tool_calls?.length) yield* this.#endThought();
    if (text || opaque) yield { type: 'text', text, opaque };
    for (const call of delta.tool_calls ?? []) yield* this.#calls.add(call);
  }

  *#endThought(): Generator<Piece> {
    if (this.#isThinking) yield { type: 'thought', text: '', isLast: true };
    this.#isThinking = false;
  }
}
