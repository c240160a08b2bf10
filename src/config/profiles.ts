import { z } from 'zod';
import { THEMES } from '../protocol/look.ts';
import { Analysis, readAnalysis } from './analysis.ts';
import { Limits, readCaps } from './caps.ts';
import type { Field } from './field.ts';
import { keys, nested } from './keys.ts';
import { documentsAt, engine, idleMinutes, type Layer, mode, placed } from './layer.ts';
import { warnOfMisplaced } from './placeholders.ts';
import { readServers, Server } from './servers.ts';
import { withDistinctNames } from './tool-entry.ts';
import {
  baseUrl,
  colour,
  font,
  languageTag,
  oneOf,
  origin,
  text,
  texts,
  timeZone,
  tokenLimit,
  webUrl,
  wholeNumber,
  yesOrNo,
} from './values.ts';
import { readVariables, variables } from './visitor.ts';
import { PageTool, readPageTools, readWebhooks, Webhook } from './webhooks.ts';
import { pronunciations, vocabulary } from './word-lists.ts';

export const DEFAULT_PROFILE = 'default';

const LONGEST_TITLE = 80;

const Colours = keys({ accent: colour, clothes: colour, stage: colour });

export const Profile = keys(
  {
    avatar_id: text.describe('A face from `compere avatar list`.'),
    colours: nested(Colours.schema),
    theme: oneOf(...THEMES).describe("Default auto: the embedding site's, or else the browser's."),
    font: font.describe("The page's font: names as CSS lists them, or the URL of a font file."),
    logo_url: webUrl.describe("A picture for the page's header."),
    title: text
      .refine((title) => title.length <= LONGEST_TITLE, `at most ${LONGEST_TITLE} characters`)
      .describe("The page's heading. Default: the presenter's name."),
    origins: z
      .array(origin, 'a list, such as ["https://example.com"]')
      .describe('Sites that may embed it. Naming any lets `compere serve` publish it.'),
    public: yesOrNo.describe(
      'With false, `origins` may frame the sessions that you start, and publishes nothing.',
    ),
    kiosk: yesOrNo.describe('Its conversations are erased when they end, after two idle minutes at most.'),
    page_say: yesOrNo.describe("Lets a visitor's page have the presenter say any text."),
    variables,
    time_zone: timeZone.describe("Default: the session's, then the browser's, then the server's."),
    limits: nested(Limits.schema.describe('What visitors may spend in a UTC day.')),
    voice_profile_id: text.describe("A voice from `compere voice list`, or one of the speech server's."),
    instruction: text.describe('The system prompt.'),
    greeting: text.describe('What the presenter says first.'),
    language: languageTag.describe('The language to hear and speak, as a BCP 47 tag such as de or pt-BR.'),
    suggestions: texts.describe('Things to say, offered on the page.'),
    vocabulary,
    pronunciations,
    idle_timeout: idleMinutes.describe('Minutes of silence that end a session, or -1 for never. Default 15.'),
    engine: engine.describe('How the model uses tools. Default native.'),
    mode,
    documents: texts.describe('Files and folders to answer from.'),
    context_tokens: wholeNumber(10_000_000).describe('The most tokens in one prompt.'),
    max_steps: wholeNumber(100).describe('Rounds of tool calls in one reply. Default 8.'),
    llm_model: text.describe('provider/model, a name whose provider is plain, or a .gguf file.'),
    fallback_llm_model: text.describe('Answers when llm_model fails: provider/model, or embedded.'),
    max_llm_tokens: tokenLimit,
    llm_base_url: baseUrl.describe('An OpenAI-compatible server for the language model.'),
    stt_base_url: baseUrl.describe('An OpenAI-compatible server for transcription.'),
    stt_model: text.describe('deepgram/MODEL, openai/MODEL, groq/MODEL, or a model of stt_base_url.'),
    tts_base_url: baseUrl.describe('An OpenAI-compatible server for speech.'),
    tts_model: text.describe('elevenlabs/MODEL, openai/MODEL, groq/MODEL, or a model of tts_base_url.'),
    tools: nested(z.array(Server.schema).describe('MCP servers.')),
    webhooks: nested(z.array(Webhook.schema).describe('Tools that are one HTTP POST.')),
    page_tools: nested(z.array(PageTool.schema).describe("Tools that the site's own page runs.")),
    can_end: yesOrNo.describe('Lets the presenter end the conversation when the visitor says goodbye.'),
    handover: yesOrNo.describe('Lets the model ask for a person.'),
    analysis: nested(
      z.union([Analysis.schema, z.boolean()]).describe('What to make of each conversation when it ends.'),
    ),
    memory: yesOrNo.describe("Tells the model of a signed-in visitor's earlier conversations."),
    terms: text.describe('Markdown that a visitor accepts before anything is sent or stored.'),
  },
  { aliases: { colors: 'colours' }, ignored: ['model', 'use_beta'] },
);

export const ConfigFile = keys(
  {
    interactive_profiles: nested(z.record(z.string(), Profile.schema).describe('Agents, by name.')),
    default_voice: text.describe('The voice of profiles that name none.'),
  },
  { ignored: ['api_token', 'api_url', 'default_save_path', 'default_model', 'debug', 'timeout'] },
);

/** Mirako lower-cases the names when it saves the file, so case matters only between namesakes. */
export function findProfile(profiles: Field | undefined, name: string): [string, Field] | undefined {
  const all = profiles?.entries() ?? [];
  return all.find(([key]) => key === name) ?? all.find(([key]) => key.toLowerCase() === name.toLowerCase());
}

export function noSuchProfile(root: Field, profiles: Field | undefined, wanted: string): Error {
  const names = namesOf(profiles);
  const remedy = names ? `Choose one of: ${names}.` : 'Add it under "interactive_profiles".';
  return root.error(`has no profile "${wanted}".`, remedy);
}

function namesOf(profiles: Field | undefined): string {
  return Object.keys(profiles?.value ?? {}).join(', ');
}

/** Reads one profile of `config.yml`, and none of the others. */
export async function readConfig(
  root: Field,
  wanted = DEFAULT_PROFILE,
): Promise<{ name: string; layer: Layer }> {
  const config = ConfigFile.read(root);
  const [name, profile] = findProfile(config.interactive_profiles, wanted) ?? [DEFAULT_PROFILE];
  if (!profile) {
    if (wanted !== DEFAULT_PROFILE) throw noSuchProfile(root, config.interactive_profiles, wanted);
    const names = namesOf(config.interactive_profiles);
    if (names) root.warn(`has no profile "${DEFAULT_PROFILE}", so none is used. It has: ${names}.`);
  }
  const layer = profile?.value == null ? {} : await readProfile(profile);
  return {
    name,
    layer: { ...layer, voice: layer.voice ?? placed(config.at('default_voice'), config.default_voice) },
  };
}

export async function readProfile(field: Field): Promise<Layer> {
  const values = Profile.read(field);
  for (const key of ['instruction', 'greeting'] as const) warnOfMisplaced(values.at(key), 'no secrets');
  return {
    avatar: placed(values.at('avatar_id'), values.avatar_id),
    voice: placed(values.at('voice_profile_id'), values.voice_profile_id),
    instruction: values.instruction,
    greeting: values.greeting,
    language: values.language,
    suggestions: values.suggestions,
    vocabulary: values.vocabulary,
    pronunciations: values.pronunciations,
    // Mirako saves 0 for "not set".
    idleMinutes: values.idle_timeout || undefined,
    colours: values.colours && readColours(values.colours),
    theme: values.theme,
    font: values.font,
    logoUrl: values.logo_url,
    title: values.title,
    origins: values.origins && [...new Set(values.origins)],
    isPrivate: values.public === undefined ? undefined : !values.public,
    isKiosk: values.kiosk,
    pageSay: values.page_say,
    variables: values.variables && readVariables(values.variables),
    timeZone: values.time_zone,
    caps: values.limits && readCaps(values.limits),
    engine: values.engine,
    mode: placed(values.at('mode'), values.mode),
    documents: documentsAt(values.at('documents'), values.documents),
    contextTokens: values.context_tokens,
    maxSteps: values.max_steps,
    maxTokens: values.max_llm_tokens,
    model: {
      name: placed(values.at('llm_model'), values.llm_model),
      baseUrl: placed(values.at('llm_base_url'), values.llm_base_url),
    },
    fallbackModel: placed(values.at('fallback_llm_model'), values.fallback_llm_model),
    stt: {
      name: placed(values.at('stt_model'), values.stt_model),
      baseUrl: placed(values.at('stt_base_url'), values.stt_base_url),
    },
    tts: {
      name: placed(values.at('tts_model'), values.tts_model),
      baseUrl: placed(values.at('tts_base_url'), values.tts_base_url),
    },
    servers: values.tools && withDistinctNames(await readServers(values.tools)),
    webhooks: values.webhooks && readWebhooks(values.webhooks),
    pageTools: values.page_tools && readPageTools(values.page_tools),
    canEnd: values.can_end,
    handover: values.handover,
    analysis: values.analysis && readAnalysis(values.analysis),
    memory: values.memory,
    terms: values.terms,
  };
}

function readColours(field: Field): Layer['colours'] {
  const { at: _, ...colours } = Colours.read(field);
  return colours;
}

/** Every profile's name, and whether it lists an origin, and so is meant for visitors. Nothing else of them is read. */
export function listProfiles(root: Field): { name: string; hasOrigins: boolean }[] {
  const profiles = ConfigFile.peek(root, 'interactive_profiles')?.[1];
  const all = profiles?.value == null ? [] : profiles.entries();
  return all.map(([name, profile]) => ({
    name,
    hasOrigins: String(Profile.peek(profile, 'origins')?.[1].value ?? '') !== '',
  }));
}
