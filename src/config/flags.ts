import type { z } from 'zod';
import type { ServerEntry } from './agent.ts';
import { Field } from './field.ts';
import { flagSource, type Surroundings } from './files.ts';
import { readJson } from './json.ts';
import { readValue } from './keys.ts';
import { documentsAt, engine, idleMinutes, type Layer, placed } from './layer.ts';
import { discreet } from './secrets.ts';
import { readServers } from './servers.ts';
import { withDistinctNames } from './tool-entry.ts';
import { baseUrl, languageTag, text, webUrl } from './values.ts';

/** The profile argument and the flags, as typed. */
export interface AgentOptions {
  profile?: string;
  config?: string;
  settings?: string;
  mcpConfig?: string;
  avatar?: string;
  voice?: string;
  llmModel?: string;
  instruction?: string;
  tools?: string;
  idleTimeout?: string;
  engine?: string;
  document?: string[];
  llmBaseUrl?: string;
  fallbackLlmModel?: string;
  language?: string;
  sttModel?: string;
  ttsModel?: string;
  sttBaseUrl?: string;
  ttsBaseUrl?: string;
}

export async function readFlags(options: AgentOptions, around: Surroundings): Promise<Layer> {
  const read = <Value>(flag: string, typed: string | undefined, schema: z.ZodType<Value>) => {
    const field = Field.root(typed, flagSource(flag, around));
    // An unset shell variable must not send a conversation meant for a local server to the cloud.
    if (typed?.trim() === '') throw field.error('is blank.', 'Give it a value, or leave it out.');
    return placed(field, readValue(schema, field));
  };
  return {
    avatar: read('--avatar', options.avatar, text),
    voice: read('--voice', options.voice, text),
    instruction: read('--instruction', options.instruction, text)?.value,
    language: read('--language', options.language, languageTag)?.value,
    // As in Mirako, 0 is "not set".
    idleMinutes: read('--idle-timeout', options.idleTimeout, idleMinutes)?.value || undefined,
    engine: read('--engine', options.engine, engine)?.value,
    documents: documentsAt(Field.root(undefined, flagSource('--document', around)), options.document),
    model: {
      name: read('--llm-model', options.llmModel, text),
      baseUrl: read('--llm-base-url', options.llmBaseUrl, baseUrl),
    },
    fallbackModel: read('--fallback-llm-model', options.fallbackLlmModel, text),
    stt: {
      name: read('--stt-model', options.sttModel, text),
      baseUrl: read('--stt-base-url', options.sttBaseUrl, baseUrl),
    },
    tts: {
      name: read('--tts-model', options.ttsModel, text),
      baseUrl: read('--tts-base-url', options.ttsBaseUrl, baseUrl),
    },
    servers: options.tools === undefined ? undefined : await readToolsFlag(options.tools.trim(), around),
  };
}

async function readToolsFlag(typed: string, around: Surroundings): Promise<ServerEntry[]> {
  const flag = Field.root(typed, flagSource('--tools', around));
  if (webUrl.safeParse(typed).success) {
    throw flag.error(
      'takes a JSON array, not a bare URL.',
      `Type: --tools '${JSON.stringify([{ url: discreet(typed) }])}'`,
    );
  }
  if (!typed.startsWith('[')) {
    throw flag.error('takes a JSON array.', `For example: --tools '[{"url":"https://example.com/mcp"}]'`);
  }
  if (/\$\{\w+\}/.test(typed))
    flag.warn('holds a variable, which is filled in only in a file. It is used as typed.');
  return withDistinctNames(await readServers(readJson(typed, flag.source)));
}
