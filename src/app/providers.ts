import type { AssetContext } from '../assets/types.ts';
import type { Clock } from '../base/clock.ts';
import type { EmbeddedModelChoice, HearingChoice, ModelChoice, VoiceChoice } from '../config/agent.ts';
import type { Hearing } from '../hearing/types.ts';
import type { Model } from '../reasoning/model.ts';
import type { Voice } from '../speech/voice.ts';
import type { Network } from './network.ts';

/** A model on one's own machine may have to load, and reads a prompt slowly. */
const SLOW_TO_START = ['embedded', 'ollama', 'compatible'];
const LOCAL_PATIENCE = 30_000;

/** Turns an agent's choices into working parts. */
export interface Providers {
  model(choice: ModelChoice, fallback?: ModelChoice): Promise<Model>;
  hearing(choice: HearingChoice): Promise<Hearing>;
  voice(choice: VoiceChoice): Promise<Voice>;
  close(): Promise<void>;
}

/** Each part, and its code, is loaded when first chosen, and then serves every conversation. */
export function createProviders(assets: AssetContext, clock: Clock, network: Network): Providers {
  const loaded: Promise<object>[] = [];
  const once = <Choice, Part extends object>(
    load: (choice: Choice) => Promise<Part>,
    keyOf: (choice: Choice) => unknown = JSON.stringify,
  ) => {
    const parts = new Map<unknown, Promise<Part>>();
    return (choice: Choice) => {
      const key = keyOf(choice);
      let part = parts.get(key);
      if (!part) {
        part = load(choice);
        parts.set(key, part);
        loaded.push(part);
        part.catch(() => parts.delete(key));
      }
      return part;
    };
  };
  const assetsFor = (choice: ModelChoice | HearingChoice | VoiceChoice): AssetContext =>
    choice.provider === 'embedded' ? assets : { ...assets, ...network.reach(choice.origin) };
  const speech = () => import('../providers/speech/index.ts');
  const embedded = once(
    async (choice: EmbeddedModelChoice) =>
      (await import('../providers/embedded/index.ts')).loadEmbeddedModel(choice, assets),
    ({ name }) => name,
  );
  const model = once(async (choice: ModelChoice) =>
    choice.provider === 'embedded'
      ? (await embedded(choice)).capped(choice.maxTokens)
      : (await import('../providers/models/index.ts')).loadRemoteModel(choice, {
          ...assetsFor(choice),
          clock,
        }),
  );
  // One pair serves every conversation, so that all of them learn when the first model is down.
  const pair = once(async ([first, second]: [ModelChoice, ModelChoice]) => {
    const { withFallback } = await import('../providers/models/fallback.ts');
    const patience = SLOW_TO_START.includes(first.provider) ? LOCAL_PATIENCE : undefined;
    const [primary, fallback] = await Promise.all([model(first), model(second)]);
    return withFallback(primary, fallback, { warn: assets.warn, clock, patience });
  });
  // The models that detect speech and the end of a turn serve every remote recogniser alike.
  const ears = once(
    async (choice: HearingChoice) => (await speech()).loadHearing(choice, assets, clock),
    ({ provider }) => provider === 'embedded',
  );
  const recognizer = once(async (choice: HearingChoice) =>
    (await speech()).loadRecognizer(choice, assetsFor(choice), clock),
  );

  return {
    model: (choice, fallback) => (fallback ? pair([choice, fallback]) : model(choice)),
    hearing: async (choice) =>
      choice.provider === 'embedded'
        ? ears(choice)
        : { ...(await ears(choice)), recognizer: await recognizer(choice) },
    voice: once(async (choice: VoiceChoice) => (await speech()).loadVoice(choice, assetsFor(choice), clock)),
    async close() {
      await Promise.allSettled(loaded.map(async (part) => ((await part) as { close?(): unknown }).close?.()));
    },
  };
}
