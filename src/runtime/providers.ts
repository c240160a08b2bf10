import type { AssetContext } from '../assets/types.ts';
import type { Clock, Ms } from '../base/clock.ts';
import type { EmbeddedModelChoice, HearingChoice, ModelChoice, VoiceChoice } from '../config/agent.ts';
import type { Hearing } from '../hearing/types.ts';
import type { Model } from '../reasoning/model.ts';
import type { Voice } from '../speech/voice.ts';
import { EmbeddedLoad } from './embedded-load.ts';
import type { Network } from './network.ts';
import { SharedParts } from './shared-parts.ts';

/** A model on one's own machine may have to load, and reads a prompt slowly. */
const SLOW_TO_START = ['embedded', 'ollama', 'compatible'];
const LOCAL_PATIENCE = 30_000;

/** Turns an agent's choices into working parts. A part may be closed some time after `use` has aborted. */
export interface Providers {
  model(choice: ModelChoice, fallback?: ModelChoice, use?: AbortSignal): Promise<Model>;
  hearing(choice: HearingChoice, use?: AbortSignal): Promise<Hearing>;
  voice(choice: VoiceChoice, use?: AbortSignal): Promise<Voice>;
  /** The longest that work is being held up in the queues of the embedded models. */
  queueDelay?(): Ms;
  close(): Promise<void>;
}

/** Each part, and its code, is loaded when first chosen, and then serves every conversation. */
export function createProviders(assets: AssetContext, clock: Clock, network: Network): Providers {
  const parts = new SharedParts();
  const queues = new EmbeddedLoad(clock);
  const assetsFor = (choice: ModelChoice | HearingChoice | VoiceChoice): AssetContext =>
    choice.provider === 'embedded' ? assets : { ...assets, ...network.reach(choice.origin) };
  const speech = () => import('../providers/speech/index.ts');
  // What runs in this process is slow to load and there are few of them, so they are asked for with no `use`.
  const embedded = (choice: EmbeddedModelChoice) =>
    parts.get(['embedded', choice.name], async () =>
      (await import('../providers/embedded/index.ts')).loadEmbeddedModel(choice, assets),
    );
  const model = async (choice: ModelChoice, use?: AbortSignal) => {
    if (choice.provider === 'embedded')
      return queues.model((await embedded(choice)).capped(choice.maxTokens));
    const load = async () =>
      (await import('../providers/models/index.ts')).loadRemoteModel(choice, { ...assetsFor(choice), clock });
    return parts.get(['model', choice], load, use);
  };
  // One pair serves every conversation, so that all of them learn when the first model is down.
  const pair = (first: ModelChoice, second: ModelChoice, use?: AbortSignal) => {
    const load = async (life: AbortSignal) => {
      const { withFallback } = await import('../providers/models/fallback.ts');
      const patience = SLOW_TO_START.includes(first.provider) ? LOCAL_PATIENCE : undefined;
      const [primary, fallback] = await Promise.all([model(first, life), model(second, life)]);
      return withFallback(primary, fallback, { warn: assets.warn, clock, patience });
    };
    return parts.get(['pair', first, second], load, use);
  };

  return {
    model: (choice, fallback, use) => (fallback ? pair(choice, fallback, use) : model(choice, use)),
    async hearing(choice, use) {
      const isEmbedded = choice.provider === 'embedded';
      // The model that detects speech serves every remote recogniser alike.
      const hearing = await parts.get(['hearing', isEmbedded], async () =>
        queues.hearing(await (await speech()).loadHearing(choice, assets, clock)),
      );
      if (isEmbedded) return hearing;
      const load = async () => (await speech()).loadRecognizer(choice, assetsFor(choice), clock);
      return { ...hearing, recognizer: await parts.get(['recognizer', choice], load, use) };
    },
    voice(choice, use) {
      const load = async () => (await speech()).loadVoice(choice, assetsFor(choice), clock);
      if (choice.provider !== 'embedded') return parts.get(['voice', choice], load, use);
      return parts.get(['voice', choice], async () => queues.voice(choice.voice, await load()));
    },
    queueDelay: () => queues.delay,
    close: () => parts.close(),
  };
}
