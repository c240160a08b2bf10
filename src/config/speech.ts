import { usageError } from '../base/errors.ts';
import type { Agent, SpeechEndpoint, SpeechProvider } from './agent.ts';
import type { Field } from './field.ts';
import type { Environment } from './home.ts';
import type { Layer } from './layer.ts';
import { environmentFor, settingFor } from './model.ts';
import { addressIn, firstSet } from './providers.ts';

export type SpeechStage = 'stt' | 'tts';

type Service = Exclude<SpeechProvider, 'compatible'>;

/** `path` is added to an address that has none, and, as Groq's client does, to any of Groq's that has no version. */
const SERVICES: Record<Service, { title: string; origin: string; path: string }> = {
  deepgram: { title: 'Deepgram', origin: 'https://api.deepgram.com', path: '/v1' },
  elevenlabs: { title: 'ElevenLabs', origin: 'https://api.elevenlabs.io', path: '/v1' },
  openai: { title: 'OpenAI', origin: 'https://api.openai.com', path: '/v1' },
  groq: { title: 'Groq', origin: 'https://api.groq.com', path: '/openai/v1' },
};

const STAGES: Record<SpeechStage, { part: string; services: Service[]; example: string }> = {
  stt: { part: 'recogniser', services: ['deepgram', 'openai', 'groq'], example: 'deepgram/nova-3' },
  tts: { part: 'voice', services: ['elevenlabs', 'openai', 'groq'], example: 'elevenlabs/eleven_flash_v2_5' },
};

/** Models that their makers list for English alone. Of the others, the service is the judge. */
const ENGLISH_ONLY =
  /[-.](en|english)$|^eleven_(monolingual_v1|flash_v2|turbo_v2)$|^nova-2-(?!general)|^nova-3-medical$/;

/** The first layer to say where a stage runs decides that. Undefined is the embedded model. */
export function chooseSpeech(
  stage: SpeechStage,
  layers: Layer[],
  language: string | undefined,
  env: Environment,
): SpeechEndpoint | undefined {
  const given = layers.flatMap((layer) => layer[stage] ?? []);
  const namesPlace = ({ value }: Field<string>) => value === 'embedded' || serviceOf(value) !== undefined;
  const decider = given.find(({ baseUrl, name }) => baseUrl || (name && namesPlace(name)));
  // Beside a base URL, even "openai/whisper-large" is only that server's name for a model.
  const bareName = given.find(({ baseUrl, name }) => name && (baseUrl || !namesPlace(name)))?.name;

  if (decider?.baseUrl) {
    const { value: baseUrl, source } = decider.baseUrl;
    const apiKey = firstSet(environmentFor(decider.baseUrl, env), keyVariable(stage, 'compatible'));
    const model = bareName?.value;
    return { provider: 'compatible', origin: source.origin, baseUrl, apiKey, model, language };
  }
  const name = given.find((layer) => layer.name)?.name;
  if (!name || name.value === 'embedded') return undefined;
  return { ...atService(stage, name, env), language };
}

function serviceOf(name: string): Service | undefined {
  const [prefix] = name.toLowerCase().split('/');
  return Object.values(STAGES)
    .flatMap(({ services }) => services)
    .find((service) => service === prefix);
}

function atService(stage: SpeechStage, name: Field<string>, env: Environment): SpeechEndpoint {
  const { part, services, example } = STAGES[stage];
  const provider = serviceOf(name.value);
  const model = name.value.split('/').slice(1).join('/');
  if (!provider || !services.includes(provider) || !model) {
    throw name.error(
      `is "${name.value}", which does not name a provider and its ${part}.`,
      `Write PROVIDER/MODEL (${services.join(', ')}), such as ${example}, or give ${settingFor(name.source.origin, `${stage}_base_url`)}.`,
    );
  }
  const { origin, path } = SERVICES[provider];
  const url = new URL(addressIn(env, `${provider.toUpperCase()}_BASE_URL`) ?? origin);
  if (!/\/v\d+\/?$/.test(url.pathname) && (url.pathname === '/' || provider === 'groq')) {
    url.pathname = url.pathname.replace(/\/$/, '') + path;
  }
  const apiKey = firstSet(env, keyVariable(stage, provider));
  return { provider, origin: 'operator', baseUrl: url.href, apiKey, model };
}

export function keyVariable(stage: SpeechStage, provider: SpeechProvider): string {
  return (provider === 'compatible' ? `COMPERE_${stage}_API_KEY` : `${provider}_API_KEY`).toUpperCase();
}

export function serviceTitle(provider: Service): string {
  return SERVICES[provider].title;
}

/** Fails now, with the remedy, where the first word heard or spoken would fail later. */
export function checkSpeech(agent: Agent): void {
  checkStage('stt', agent);
  checkStage('tts', agent);
}

export function checkStage(stage: SpeechStage, { origin, hearing, voice, language = 'en' }: Agent): void {
  const setting = (key: string) => settingFor(origin, `${stage}_${key}`);
  const choice = stage === 'stt' ? hearing : voice;
  const { part, example } = STAGES[stage];
  const model = choice.provider === 'embedded' ? undefined : (choice.model ?? '');
  if (new Intl.Locale(language).language !== 'en' && (model === undefined || ENGLISH_ONLY.test(model))) {
    throw usageError(
      `The language is ${language}, but ${model ?? `the embedded ${part}`} knows only English.`,
      `Give ${setting('model')} ${example} or ${setting('base_url')}, or leave the language out.`,
    );
  }
  if (choice.provider === 'embedded' || choice.provider === 'compatible' || choice.apiKey) return;
  throw usageError(
    `The ${part} is at ${serviceTitle(choice.provider)}, but there is no key for it.`,
    `Set ${keyVariable(stage, choice.provider)}, or use ${setting('model')} embedded.`,
  );
}
