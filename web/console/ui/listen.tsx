import { useEffect } from 'preact/hooks';
import { api } from '../api.ts';
import { Action } from './actions.tsx';

const SAMPLE = 'Hello, and welcome. What can I help you with today?';

/** One for all, so that two voices never speak at once. */
const player = new Audio();

export function Listen({
  voice,
  name,
  text,
  look,
}: {
  voice?: string;
  name: string;
  text?: string;
  look?: string;
}) {
  useEffect(() => () => player.pause(), []);
  async function play() {
    const { file_url } = await api<{ file_url: string }>('POST /v1/speech/tts', {
      text: text ?? SAMPLE,
      voice_profile_id: voice,
      return_type: 'file_url',
    });
    player.src = file_url;
    await player.play();
  }
  return <Action label="Listen" of={`to ${name}`} icon="sound" look={look} run={play} />;
}
