import { DEFAULT_PRESENTER, PRESENTER_IDS, PRESENTERS, type PresenterId } from '../protocol/presenters.ts';
import type { Agent, ModelChoice, Origin, VoiceChoice } from './agent.ts';
import type { Field } from './field.ts';
import type { Environment } from './home.ts';
import type { Layer } from './layer.ts';
import { checkAccess, chooseModel } from './model.ts';
import { chooseSpeech } from './speech.ts';

export interface AssemblyContext {
  env: Environment;
  /** The built-in voices. */
  voices: readonly string[];
  /** `{model: false}` lets a command that asks no model run without the model's key. */
  needs?: { model?: boolean };
}

const DEFAULT_IDLE_MINUTES = 15;
const DEFAULT_MAX_STEPS = 8;

/** Makes one agent of layers in order of precedence. Each setting comes whole from the first that has it. */
export function assemble(name: string, origin: Origin, layers: Layer[], context: AssemblyContext): Agent {
  const first = <Key extends keyof Layer>(key: Key) =>
    layers.find((layer) => layer[key] !== undefined)?.[key];
  const { env, voices } = context;

  const avatar = choose<PresenterId>('an avatar', first('avatar'), PRESENTER_IDS, DEFAULT_PRESENTER);
  const presenter = PRESENTERS[avatar];
  const idleMinutes = first('idleMinutes') ?? DEFAULT_IDLE_MINUTES;
  const language = first('language');
  const maxTokens = first('maxTokens');
  const fallbackName = first('fallbackModel');
  const fallback = fallbackName && settleModel([{ model: { name: fallbackName } }], context);
  const stt = chooseSpeech('stt', layers, language, env);
  const tts = chooseSpeech('tts', layers, language, env);
  const voice: VoiceChoice = tts
    ? { ...tts, voice: first('voice')?.value }
    : { provider: 'embedded', voice: choose('a voice', first('voice'), voices, presenter.voice) };

  return {
    name,
    origin,
    avatar,
    instruction: first('instruction') ?? `You are ${presenter.name}, a friendly and helpful presenter.`,
    language,
    greeting: first('greeting'),
    suggestions: first('suggestions') ?? [],
    idleMinutes: idleMinutes < 0 ? null : idleMinutes,
    engine: 'native',
    maxSteps: first('maxSteps') ?? DEFAULT_MAX_STEPS,
    model: { ...settleModel(layers, context), maxTokens },
    fallbackModel: fallback && { ...fallback, maxTokens },
    hearing: stt ?? { provider: 'embedded' },
    voice,
    servers: first('servers') ?? [],
    webhooks: first('webhooks') ?? [],
  };
}

function settleModel(layers: Layer[], { env, needs }: AssemblyContext): ModelChoice {
  const chosen = chooseModel(
    layers.flatMap((layer) => layer.model ?? []),
    env,
  );
  if (chosen && needs?.model !== false) checkAccess(chosen);
  return chosen?.value ?? { provider: 'embedded' };
}

/** A flag was typed for us, so a wrong one is an error. A file or a request may have been written for Mirako. */
function choose<Id extends string>(
  kind: string,
  wanted: Field<string> | undefined,
  ids: readonly Id[],
  usual: Id,
): Id {
  if (!wanted) return usual;
  const found = ids.find((id) => id.toLowerCase() === wanted.value.toLowerCase());
  if (found) return found;
  const problem = `is "${wanted.value}", which is not ${kind} that Compere has`;
  const remedy = `Choose one of: ${ids.join(', ')}.`;
  const isFlag = wanted.path.length === 0;
  if (isFlag) throw wanted.error(`${problem}.`, remedy);
  wanted.warn(`${problem}, so ${usual} is used. ${remedy}`);
  return usual;
}
