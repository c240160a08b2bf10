import { availableParallelism } from 'node:os';
import type { Turn } from '../prompt/turns.ts';
import { idleCoreGauge } from './idle-cores.ts';
import type { ChatItem, LlamaModule, Token } from './llama-types.ts';
import type { Setup } from './messages.ts';
import { restoreState } from './saved-state.ts';

const CONTEXT_TOKENS = 4096;
/** An abort is noticed between batches. Larger ones are hardly faster on a CPU. */
const BATCH_TOKENS = 32;
/** Memory is the limit beyond this, and the voice needs cores too. */
const MOST_THREADS = 8;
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
  /** Keeps what it last read on disk, for the next process to start from. */
  save(): Promise<void>;
}

/** A text for the model to write after `before`: it begins with `start` and has at most `most` tokens. */
export interface Writing {
  before: readonly Token[];
  start: Token[];
  most: number;
}

export async function loadDecoder({ engineUrl, path, chatTemplate, stateFile }: Setup): Promise<Decoder> {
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
  const contextSize = Math.min(model.trainContextSize, CONTEXT_TOKENS);
  const sequence = (
    await model.createContext({ contextSize, batchSize: BATCH_TOKENS, threads })
  ).getSequence();

  return {
    contextSize,
    save: await restoreState(sequence, stateFile),
    render(turns) {
      const chatHistory = [...turns, { role: 'assistant', text: '' } as const].map(chatItem);
      return chat.generateContextState({ chatHistory }).contextText.tokenize(model.tokenizer);
    },
    tokenize: (text) => model.tokenizer(text, false, 'trimLeadingSpace'),
    spell: (tokens, before) => model.detokenize(tokens, false, before),
    endsReply: (token) => model.isEogToken(token),
    async predict(tokens, signal) {
      signal.throwIfAborted();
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
    },
  };
}

function chatItem({ role, text }: Turn): ChatItem {
  return role === 'assistant' ? { type: 'model', response: [text] } : { type: role, text };
}
