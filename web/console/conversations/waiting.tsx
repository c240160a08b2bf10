import { useEffect, useRef } from 'preact/hooks';
import type { ConversationView } from '../../../src/protocol/api/conversations.ts';
import { path } from '../api.ts';
import { useData } from '../load.ts';
import { Notice } from '../ui/blocks.tsx';

const REFRESH_MS = 3000;
const CHIME = { pitches: [660, 880], seconds: 0.2, loudness: 0.15 };

/** Names those who have asked for a person, on every screen, and chimes for each newcomer. */
export function Waiting() {
  const { value: waiting = [], reload } = useData<ConversationView[]>('/v1/conversations?person=waiting');
  const heard = useRef(new Set<string>());
  // It goes on in a hidden tab, which is when the sound is most needed.
  useEffect(() => {
    const timer = setInterval(reload, REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  useEffect(() => {
    if (waiting.some(({ id }) => !heard.current.has(id))) chime();
    heard.current = new Set(waiting.map(({ id }) => id));
  }, [waiting]);

  if (waiting.length === 0) return null;
  return (
    <div class="stack waiting">
      {waiting.map(({ id, visitor }) => (
        <Notice key={id} tone="warn" text={`${visitor?.name ?? 'A visitor'} is waiting for a person.`}>
          <a href={path`#/conversations/${id}`}>Open the conversation</a>
        </Notice>
      ))}
    </div>
  );
}

function chime(): void {
  const context = new AudioContext();
  const volume = new GainNode(context, { gain: CHIME.loudness });
  const tone = new OscillatorNode(context);
  for (const [at, pitch] of CHIME.pitches.entries()) tone.frequency.setValueAtTime(pitch, at * CHIME.seconds);
  tone.connect(volume).connect(context.destination);
  tone.onended = () => void context.close();
  tone.start();
  tone.stop(CHIME.pitches.length * CHIME.seconds);
}
