import { inference, type ipc, tokenize, voice } from '@livekit/agents';
import * as deepgram from '@livekit/agents-plugin-deepgram';
import * as elevenlabs from '@livekit/agents-plugin-elevenlabs';
import * as openai from '@livekit/agents-plugin-openai';
import type { Order } from '../peer.ts';
import { endpoints } from '../side.ts';

/** `filler` is `tuned`, with a tool that speaks while it runs. */
export type Settings = 'default' | 'tuned' | 'filler';

const apiKey = 'scripted';

export function createSession(order: Order<Settings>, executor: ipc.InferenceExecutor): voice.AgentSession {
  const { providers, variant } = order;
  const baseURL = endpoints(providers, order.scenario).openai;
  const parts = {
    llm: new openai.LLM({ apiKey, baseURL, model: 'scripted' }),
    stt:
      order.hearing === 'streaming'
        ? new deepgram.STT({ apiKey, baseUrl: providers.replace('http', 'ws') })
        : new openai.STT({ apiKey, baseURL, useRealtime: false }),
    tts: order.voice === 'tokens' ? streamingVoice(order) : new openai.TTS({ apiKey, baseURL }),
  };
  if (variant === 'default') {
    // This is the detector that a self-hosted worker gets. Outside a job, it must be handed its executor.
    const turnDetection = new inference.TurnDetector({ version: 'v1-mini', executor });
    return new voice.AgentSession({ ...parts, turnHandling: { turnDetection } });
  }
  return new voice.AgentSession({
    ...parts,
    aecWarmupDuration: 0,
    turnHandling: {
      turnDetection: 'vad',
      endpointing: { minDelay: 250 },
      interruption: { minDuration: 200 },
      preemptiveGeneration: { preemptiveTts: true },
    },
  });
}

/** By default the plugin sends whole sentences. Tuned, it sends each word as soon as it is whole. */
function streamingVoice({ providers, variant }: Order<Settings>) {
  const wordTokenizer = variant === 'default' ? undefined : new tokenize.basic.WordTokenizer(false);
  return new elevenlabs.TTS({
    apiKey,
    baseURL: `${providers}/v1`,
    model: 'eleven_flash_v2_5',
    wordTokenizer,
  });
}
