import type { JSONObject } from '@ai-sdk/provider';
import type { RemoteProvider } from '../../config/agent.ts';
import type { Quirks } from './types.ts';

/** The first pattern that matches a model's name gives its setting. */
type ByName<Setting> = [RegExp, Setting][];

function byName<Setting>(name: string, rules: ByName<Setting>): Setting | undefined {
  return rules.find(([pattern]) => pattern.test(name))?.[1];
}

const effort = (level?: string) => (level ? { reasoning_effort: level } : undefined);
const modelFields = (additionalModelRequestFields: JSONObject) => ({ additionalModelRequestFields });

const OPENAI_EFFORT: ByName<string | undefined> = [
  [/-(chat|pro)\b/, undefined],
  [/^o\d|^gpt-.*codex/, 'low'],
  [/^gpt-5(-|$)/, 'minimal'],
  [/^gpt-5\.|^gpt-6-(sol|luna)$|^gpt-6\.1-terra$/, 'none'],
  [/^gpt-[6-9]/, 'low'],
];
const GEMINI_THINKING: ByName<JSONObject | undefined> = [
  [/gemini-(1|2\.0)/, undefined],
  [/gemini-2\.5-pro/, { thinkingConfig: { thinkingBudget: 128 } }],
  [/gemini-2\.5/, { thinkingConfig: { thinkingBudget: 0 } }],
  [/gemini-3(\.[1-6])?-flash|gemini-flash-lite/, { thinkingConfig: { thinkingLevel: 'minimal' } }],
  [/gemini-/, { thinkingConfig: { thinkingLevel: 'low' } }],
];
const COMPATIBLE_THINKING: ByName<JSONObject | undefined> = [
  [/gemini-2\.5-flash/, effort('none')],
  [/gpt-oss|gemini-(2\.5|[3-9])/i, effort('low')],
  // llama.cpp, vLLM and SGLang hand this to the chat template.
  [/qwen-?3|glm-?[45]|smollm3|nemotron|gemma-?4/i, { chat_template_kwargs: { enable_thinking: false } }],
];
/** Earlier Claude models think only when asked to. */
const CLAUDE_THAT_THINKS = /claude-[a-z]+-[5-9]/;
/** Anthropic's SDK knows which of them cannot stop thinking. Bedrock's does not. */
const BEDROCK_THINKING: ByName<JSONObject> = [
  [
    /claude-sonnet-5-5/,
    modelFields({ thinking: { type: 'between_tools' }, output_config: { effort: 'low' } }),
  ],
  [/claude-(opus-5-5|fable-5)/, modelFields({ output_config: { effort: 'low' } })],
  [CLAUDE_THAT_THINKS, modelFields({ thinking: { type: 'disabled' } })],
  [/gpt-oss/, modelFields({ reasoning_effort: 'low' })],
];
/** Google's own SDK sends this by itself. */
const UNSIGNED_FOR_GEMINI = {
  openaiCompatible: { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } },
};
const MISTRAL = /mi[sx]tral|ministral|magistral|devstral|codestral/i;

const USUAL = {
  options: {},
  lowestCap: 1,
  schemaStyle: 'json-schema',
  plainPropertyNames: false,
  strictByDefault: false,
  mostTools: Number.POSITIVE_INFINITY,
  longestDescription: 8000,
  shortCallIds: false,
  callsNeedTools: false,
  canForbidCalls: true,
  resultsNeedReply: false,
  patience: { first: 30_000, next: 20_000 },
  resultBudget: 24_000,
} satisfies Partial<Quirks>;

function responses(namespace: string, name: string): Quirks {
  const reasoningEffort = byName(name, OPENAI_EFFORT);
  return {
    ...USUAL,
    namespace,
    options: { store: false },
    leastThinking: reasoningEffort ? { reasoningEffort } : undefined,
    lowestCap: 16,
    strictByDefault: true,
    mostTools: 128,
  };
}

function compatible(name: string): Quirks {
  const isGemini = /gemini/i.test(name);
  const isClaude = /claude/i.test(name);
  return {
    ...USUAL,
    namespace: 'compatible',
    leastThinking: byName(name, COMPATIBLE_THINKING) ?? effort(byName(name, OPENAI_EFFORT)),
    unsignedCall: /gemini-[3-9]/i.test(name) ? UNSIGNED_FOR_GEMINI : undefined,
    asksForUsage: true,
    takesExtras: true,
    capField: 'max_tokens',
    schemaStyle: isGemini ? 'openapi' : 'json-schema',
    plainPropertyNames: isClaude,
    callsNeedTools: isClaude,
    shortCallIds: MISTRAL.test(name),
    resultsNeedReply: MISTRAL.test(name),
    // A local server may first have to load the model and read the prompt on a CPU, into a small context.
    patience: { first: 180_000, next: 60_000 },
    resultBudget: 8000,
  };
}

/** Azure's dated API versions, which serve Chat Completions by deployment. */
export function datedAzureQuirks(name: string): Quirks {
  return {
    ...USUAL,
    namespace: 'openai',
    leastThinking: effort(byName(name, OPENAI_EFFORT)),
    asksForUsage: true,
    capField: 'max_tokens',
    mostTools: 128,
    longestDescription: 1024,
  };
}

export const QUIRKS: Record<RemoteProvider, (name: string) => Quirks> = {
  openai: (name) => responses('openai', name),
  azure: (name) => responses('azure', name),
  anthropic: (name) => ({
    ...USUAL,
    namespace: 'anthropic',
    // A call is of no use until it is whole, and eager streaming skips the provider's check of its JSON.
    options: { toolStreaming: false },
    leastThinking: CLAUDE_THAT_THINKS.test(name)
      ? { thinking: { type: 'disabled' }, effort: 'low' }
      : undefined,
    cachePoint: { anthropic: { cacheControl: { type: 'ephemeral' } } },
    plainPropertyNames: true,
    callsNeedTools: true,
  }),
  google: (name) => ({
    ...USUAL,
    namespace: 'google',
    leastThinking: byName(name, GEMINI_THINKING),
    schemaStyle: 'narrow',
    mostTools: 512,
  }),
  groq: (name) => ({
    ...USUAL,
    namespace: 'groq',
    leastThinking: byName(name, [
      [/gpt-oss/, effort('low')],
      [/qwen3/, effort('none')],
    ]),
    capField: 'max_completion_tokens',
    mostTools: 128,
    resultBudget: 12_000,
  }),
  bedrock: (name) => ({
    ...USUAL,
    namespace: 'bedrock',
    leastThinking: byName(name, BEDROCK_THINKING),
    cachePoint: /claude-(3-7|3-5-haiku|[a-z])/.test(name)
      ? { bedrock: { cachePoint: { type: 'default' } } }
      : undefined,
    plainPropertyNames: true,
    shortCallIds: MISTRAL.test(name),
    callsNeedTools: true,
    canForbidCalls: false,
    resultsNeedReply: !/claude|nova/.test(name),
  }),
  ollama: (name) => ({
    ...compatible(name),
    leastThinking: effort(/gpt-oss/.test(name) ? 'low' : 'none'),
    // It silently drops a schema's limits and defaults, and `tool_choice`.
    schemaStyle: 'narrow',
    canForbidCalls: false,
  }),
  compatible,
};
