import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { within } from '../../base/abort.ts';
import { noSuch, usageError } from '../../base/errors.ts';
import { VoiceView } from '../../protocol/api/presenters.ts';
import { MICROPHONE_RATE } from '../../protocol/audio.ts';
import { VOICES } from '../../providers/speech/voices.ts';
import { recite } from '../../speech/recite.ts';
import { readUploadedWav } from '../../speech/wav.ts';
import { Base64, endpoint, Id } from './endpoint.ts';
import { streamedJson, withFile } from './streamed.ts';

const LONGEST_TEXT = 10_000;
const LONGEST_MINUTES = 10;

const voices: VoiceView[] = Object.entries(VOICES).map(([id, { language, ...voice }]) => ({
  id,
  ...voice,
  languages: [language],
  is_premade: true,
  status: 'READY',
}));

export const speechEndpoints = [
  endpoint({
    route: 'GET /v1/voice/premade_profiles',
    summary: 'List the embedded voices',
    data: z.array(VoiceView),
    handle: async () => voices,
  }),
  endpoint({
    route: 'GET /v1/voice/profiles',
    summary: "List cloned voices, for Mirako's clients. Compere clones none",
    data: z.array(VoiceView),
    handle: async () => [],
  }),
  endpoint({
    route: 'GET /v1/voice/profiles/{id}',
    summary: 'Read a voice',
    data: VoiceView,
    handle: async ({ id }) => voice(id),
  }),
  endpoint({
    route: 'DELETE /v1/voice/profiles/{id}',
    summary: "Delete a cloned voice, for Mirako's clients. An embedded one is refused",
    async handle({ id }) {
      throw usageError(`${voice(id).name} is a built-in voice.`, 'Only cloned voices could be deleted.');
    },
  }),
  endpoint({
    route: 'POST /v1/speech/tts',
    summary: "Say a text into a WAV file, with the default profile's voice service",
    body: z.object({
      text: z.string().max(LONGEST_TEXT),
      voice_profile_id: z.union([Id, z.literal('')]).optional(),
      return_type: z
        .enum(['b64_audio_str', 'file_url'])
        .default('b64_audio_str')
        .describe('Audio is never stored, so `file_url` is a data: URL.'),
    }),
    data: z.object({
      id: z.string(),
      voice_profile_id: z.string().describe('The one that was used.'),
      output_duration: z.number(),
      b64_audio_str: z.string().optional(),
      file_url: z.string().optional(),
      warnings: z.array(z.string()),
    }),
    async handle({ c, runtime, agents, body, warn, warnings, signal }) {
      const { text, voice_profile_id, return_type } = body;
      const agent = await agents.compose(
        { ...SPEECH_ALONE, voice_profile_id: voice_profile_id ?? null },
        warn,
      );
      const { voice } = agent;
      const { wav, seconds } = await within(signal, (use) =>
        recite(text, () => runtime.providers.voice(voice, use), use, agent),
      );
      const about = {
        id: randomUUID(),
        voice_profile_id: voice.voice ?? '',
        output_duration: seconds,
        warnings,
      };
      async function* answer() {
        yield '{"data":';
        yield* withFile(about, return_type, wav, return_type === 'file_url' ? 'data:audio/wav;base64,' : '');
        yield '}';
      }
      return streamedJson(c, answer());
    },
  }),
  endpoint({
    route: 'POST /v1/speech/stt',
    summary: `Transcribe up to ${LONGEST_MINUTES} minutes of a WAV file, with the default profile's recogniser`,
    body: z.object({ audio: Base64 }),
    file: { key: 'audio', megabytes: 120 },
    data: z.object({
      id: z.string(),
      text: z.string(),
      input_duration: z.number(),
      transcription: z.null().describe('Words are not timed.'),
    }),
    async handle({ runtime, agents, body, signal }) {
      const clip = await readUploadedWav(body.audio, LONGEST_MINUTES, signal);
      const { hearing } = await agents.compose(SPEECH_ALONE);
      const text = await within(signal, async (use) =>
        (await runtime.providers.hearing(hearing, use)).recognizer.transcribe(clip, use),
      );
      return { id: randomUUID(), text, input_duration: clip.length / MICROPHONE_RATE, transcription: null };
    },
  }),
];

/** An agent that needs neither a model nor tools. */
export const SPEECH_ALONE = { mode: 'ttt', tools: [] };

function voice(id: string): VoiceView {
  const found = voices.find((known) => known.id === id);
  if (!found) throw noSuch('voice', 'GET /v1/voice/premade_profiles lists them.');
  return found;
}
