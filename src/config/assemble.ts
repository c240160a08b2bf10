import { DEFAULT_PRESENTER, PRESENTER_IDS, PRESENTERS } from '../protocol/presenters.ts';
import type { Agent, ModelChoice, Origin, VoiceChoice } from './agent.ts';
import { engineFault } from './engine.ts';
import type { Field } from './field.ts';
import type { Environment } from './home.ts';
import type { Layer } from './layer.ts';
import { checkAccess, chooseModel } from './model.ts';
import { chooseSpeech } from './speech.ts';

export interface AssemblyContext {
  env: Environment;
  /** The built-in voices. */
  voices: readonly string[];
  /** The imported faces. */
  faces?: readonly { id: string; name: string }[];
  /** Many may speak at once, so the quick voices stay the default on any machine. */
  isForVisitors?: boolean;
  /** `{model: false}` lets a command that asks no model run without the model's key. */
  needs?: { model?: boolean };
}

const DEFAULT_IDLE_MINUTES = 15;
/** The next person must not find the last one's conversation on the screen. */
const KIOSK_IDLE_MINUTES = 2;
const DEFAULT_MAX_STEPS = 8;

/** Makes one agent of layers in order of precedence. Each setting comes whole from the first that has it. */
export function assemble(name: string, origin: Origin, layers: Layer[], context: AssemblyContext): Agent {
  const first = <Key extends keyof Layer>(key: Key) =>
    layers.find((layer) => layer[key] !== undefined)?.[key];
  const { env, voices } = context;

  const face = chooseFace(first('avatar'), context);
  const mode = first('mode');
  const documents = first('documents');
  if (mode?.value === 'doc_qa' && !documents?.length) {
    throw mode.error(
      'is doc_qa, but there are no documents.',
      'Give --document, or "documents" in the profile. Over the API, set the mode after the first upload.',
    );
  }
  const forModels = mode?.value === 'ttt' ? { ...context, needs: { model: false } } : context;
  const isKiosk = first('isKiosk');
  const language = first('language');
  const maxTokens = first('maxTokens');
  const fallbackName = first('fallbackModel');
  const fallback = fallbackName && settleModel([{ model: { name: fallbackName } }], forModels);
  const stt = chooseSpeech('stt', layers, language, env);
  const tts = chooseSpeech('tts', layers, language, env);
  const wanted = first('voice');
  const voice: VoiceChoice = tts
    ? { ...tts, voice: wanted?.value }
    : {
        provider: 'embedded',
        voice: choose('a voice', wanted, voices, face.voice),
        isDefault: wanted || context.isForVisitors ? undefined : true,
      };

  const agent: Agent = {
    name,
    origin,
    avatar: face.id,
    colours: first('colours'),
    look: { theme: first('theme'), font: first('font'), logoUrl: first('logoUrl'), title: first('title') },
    origins: first('origins'),
    isPrivate: first('isPrivate'),
    isKiosk,
    pageSay: first('pageSay'),
    variables: first('variables'),
    timeZone: first('timeZone'),
    caps: first('caps'),
    instruction: first('instruction') ?? `You are ${face.name}, a friendly and helpful presenter.`,
    language,
    greeting: first('greeting'),
    suggestions: first('suggestions') ?? [],
    vocabulary: first('vocabulary'),
    pronunciations: first('pronunciations'),
    idleMinutes: idleLimit(first('idleMinutes') ?? DEFAULT_IDLE_MINUTES, isKiosk),
    mode: mode?.value,
    documents,
    engine: first('engine') ?? 'native',
    contextTokens: first('contextTokens'),
    maxSteps: first('maxSteps') ?? DEFAULT_MAX_STEPS,
    model: { ...settleModel(layers, forModels), maxTokens },
    fallbackModel: fallback && { ...fallback, maxTokens },
    hearing: stt ?? { provider: 'embedded' },
    voice,
    servers: first('servers') ?? [],
    webhooks: first('webhooks') ?? [],
    pageTools: first('pageTools'),
    canEnd: first('canEnd'),
    handover: first('handover'),
    analysis: first('analysis'),
    memory: first('memory'),
    terms: first('terms'),
  };
  const fault = forModels.needs?.model !== false && engineFault(agent);
  if (fault) throw fault;
  return agent;
}

function idleLimit(minutes: number, isKiosk = false): number | null {
  if (minutes < 0) return isKiosk ? KIOSK_IDLE_MINUTES : null;
  return isKiosk ? Math.min(minutes, KIOSK_IDLE_MINUTES) : minutes;
}

/** An imported face may be asked for by its name too. */
function chooseFace(wanted: Field<string> | undefined, { faces = [] }: AssemblyContext) {
  const usual = { id: DEFAULT_PRESENTER, ...PRESENTERS[DEFAULT_PRESENTER] };
  const all = [
    ...PRESENTER_IDS.map((id) => ({ id, ...PRESENTERS[id] })),
    ...faces.map(({ id, name }) => ({ id, name, voice: usual.voice })),
  ];
  const having = (key: 'id' | 'name', value?: string) =>
    all.find((face) => face[key].toLowerCase() === value?.toLowerCase());
  const found = having('id', wanted?.value) ?? having('name', wanted?.value);
  const ids = all.map(({ id }) => id);
  return found ?? having('id', choose('an avatar', wanted, ids, usual.id)) ?? usual;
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
