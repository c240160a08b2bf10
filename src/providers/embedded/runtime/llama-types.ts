// The part of node-llama-cpp 3.21 that is used here. It is installed on first need, so its types are not at hand.

export type Token = number;

export interface LlamaModule {
  getLlama(options: {
    gpu: false | 'metal';
    build: 'never';
    logLevel: 'error';
    logger(level: string, message: string): void;
    progressLogs: false;
  }): Promise<Llama>;
  JinjaTemplateChatWrapper: new (options: {
    template: string;
    reasoning: false;
    functionCallMessageTemplate: 'noJinja';
  }) => ChatWrapper;
}

interface Llama {
  readonly cpuMathCores: number;
  /** Takes effect at the next batch. */
  maxThreads: number;
  loadModel(options: { modelPath: string }): Promise<LlamaModel>;
}

type Tokenizer = (text: string, specialTokens: boolean, options?: 'trimLeadingSpace') => Token[];

interface LlamaModel {
  readonly trainContextSize: number;
  readonly fileInfo: { metadata: { tokenizer: { chat_template?: string } } };
  readonly tokenizer: Tokenizer;
  detokenize(tokens: readonly Token[], specialTokens: boolean, lastTokens: readonly Token[]): string;
  isEogToken(token: Token): boolean;
  createContext(options: {
    contextSize: number;
    batchSize: number;
    threads: number;
  }): Promise<{ getSequence(): LlamaSequence }>;
}

interface Prediction {
  generateNext: { probabilities: true; options: { temperature: number; topK: number; topP: number } };
}

export interface LlamaSequence {
  readonly nextTokenIndex: number;
  readonly contextTokens: Token[];
  clearHistory(): Promise<void>;
  saveStateToFile(path: string): Promise<unknown>;
  /** The risk is a crash, if the file came from another model. */
  loadStateFromFile(path: string, options: { acceptRisk: true }): Promise<void>;
  adaptStateToTokens(tokens: readonly Token[], allowShift: false): Promise<void>;
  controlledEvaluate(
    input: (Token | [Token, Prediction])[],
  ): Promise<(undefined | { next: { probabilities?: Map<Token, number> } })[]>;
}

export type ChatItem = { type: 'system' | 'user'; text: string } | { type: 'model'; response: string[] };

interface ChatWrapper {
  generateContextState(options: { chatHistory: ChatItem[] }): {
    contextText: { tokenize(tokenizer: Tokenizer): Token[] };
  };
}
