import { availableParallelism } from 'node:os';
import type { Turn } from '../prompt/turns.ts';
import { idleCoreGauge } from './idle-cores.ts';
import type { ChatItem, LlamaModule, Token } from './llama-types.ts';
import { memoised } from './memo.ts';
import type { Setup } from './messages.ts';
import { SavedStates } from './saved-state.ts';

const CONTEXT_TOKENS = { main: 6144, side: 2048 };
/** An abort is noticed between batches. Larger ones are hardly faster on a CPU. */
const BATCH_TOKENS = 32;
/** Memory is the limit beyond this, and the voice needs cores too. */
const MOST_THREADS = 8;
/** Whether a token begins with a space depends on those before it. */
const LOOK_BEHIND = 3;
/** What the start of a character spells when its other bytes are in the next token. */
export const HALF_CHARACTER = '\uFFFD';
const PREDICTION = {
  generateNext: { probabilities: true, options: { temperature: 1, topK: 500, topP: 1 } },
} as const;

/** A language model as a function of tokens. It reads only what differs from the last tokens it was given. */
export interface Decoder {
  readonly contextSize: number;
  /** The turns in the model's chat format, up to where its reply begins. */
  render(turns: readonly Turn[]): Token[];
  tokenize(text: string): Token[];
  /** What `tokens` spell when they follow `before`. Control tokens spell nothing. */
  spell(tokens: readonly Token[], before: readonly Token[]): string;
  endsReply(token: Token): boolean;
  /** The likeliest next tokens with their probabilities, best first. */
  predict(tokens: readonly Token[], signal: AbortSignal): Promise<Map<Token, number>>;
  /** Reads `tokens` once and keeps them on disk, so that no prompt that starts with them is read in full again. */
  remember(tokens: readonly Token[], signal: AbortSignal): Promise<void>;
}

/** One model with two caches, so that a question on the side does not make it read the conversation again. */
export interface Decoders {
  main: Decoder;
  side: Decoder;
}

export async function loadDecoders({ engineUrl, path, chatTemplate, states }: Setup): Promise<Decoders> {
  const idleCores = idleCoreGauge();
  const { getLlama, JinjaTemplateChatWrapper }: LlamaModule = await import(engineUrl);
  const llama = await getLlama({
    gpu: process.platform === 'darwin' && process.arch === 'arm64' ? 'metal' : false,
    build: 'never',
    logLevel: 'error',
    logger: (_level, message) => console.error(message),
    progressLogs: false,
  });
  const model = await llama.loadModel({ modelPath: path });
  const template = chatTemplate ?? model.fileInfo.metadata.tokenizer.chat_template;
  if (!template) throw new Error('it has no chat template');
  const chat = new JinjaTemplateChatWrapper({
    template,
    reasoning: false,
    functionCallMessageTemplate: 'noJinja',
  });
  const threads = Math.min(llama.cpuMathCores, availableParallelism(), MOST_THREADS);
  const saved = await SavedStates.open(states);

  /** Piece by piece, since llama.cpp tidies longer texts: "from 'main'" would lose its space. */
  function spell(tokens: readonly Token[], before: readonly Token[]): string {
    const all = [...before.slice(-LOOK_BEHIND), ...tokens];
    let text = '';
    for (let from = all.length - tokens.length, to = from + 1; to <= all.length; to++) {
      const piece = model.detokenize(
        all.slice(from, to),
        false,
        all.slice(Math.max(from - LOOK_BEHIND, 0), from),
      );
      if (piece.endsWith(HALF_CHARACTER) && to < all.length) continue;
      text += piece;
      from = to;
    }
    return text;
  }

  async function createDecoder(tokens: number): Promise<Decoder> {
    const contextSize = Math.min(model.trainContextSize, tokens);
    const sequence = (
      await model.createContext({ contextSize, batchSize: BATCH_TOKENS, threads })
    ).getSequence();

    async function read(tokens: readonly Token[], signal: AbortSignal): Promise<Map<Token, number>> {
      if (tokens.length >= contextSize) throw new Error(`its context holds only ${contextSize} tokens`);
      await saved.restore(sequence, tokens, contextSize);
      // The last token is always read afresh, since the prediction comes from reading it.
      await sequence.adaptStateToTokens(tokens.slice(0, -1), false);
      for (;;) {
        // llama.cpp's threads spin while they wait for each other: one that lacks a core stalls them all.
        llama.maxThreads = Math.max(1, Math.min(threads, idleCores()));
        const from = sequence.nextTokenIndex;
        const outputs = await sequence.controlledEvaluate(
          tokens
            .slice(from, from + BATCH_TOKENS)
            .map((token, index) => (from + index === tokens.length - 1 ? [token, PREDICTION] : token)),
        );
        if (from + BATCH_TOKENS >= tokens.length) return outputs.at(-1)?.next.probabilities ?? new Map();
        signal.throwIfAborted();
      }
    }

    return memoised({
      contextSize,
      predict: read,
      async remember(tokens, signal) {
        if (saved.has(tokens)) return;
        await read(tokens, signal);
        await saved.save(sequence);
      },
      render(turns) {
        const chatHistory = [...turns, { role: 'assistant', text: '' } as const].map(chatItem);
        return chat.generateContextState({ chatHistory }).contextText.tokenize(model.tokenizer);
      },
      tokenize: (text) => model.tokenizer(text, false, 'trimLeadingSpace'),
      spell,
      endsReply: (token) => model.isEogToken(token),
    });
  }

  return { main: await createDecoder(CONTEXT_TOKENS.main), side: await createDecoder(CONTEXT_TOKENS.side) };
}

function chatItem({ role, text }: Turn): ChatItem {
  return role === 'assistant' ? { type: 'model', response: [text] } : { type: role, text };
}
