import { expect, it, onTestFinished } from 'vitest';
import { loadRecognizer, loadVoice } from '../../src/providers/speech/index.ts';
import { VOICES } from '../../src/providers/speech/voices.ts';
import { testAssets } from '../support/assets.ts';
import { inRoom, join, never, record, silence } from './audio.ts';
import { report } from './word-errors.ts';

/** Written by a language model. No setting was chosen on these. */
const SENTENCES = [
  'Welcome to the museum. How can I help you today?',
  'Your order has shipped and should arrive on Thursday.',
  'The return on that investment is 35% over two years.',
  'Adult tickets are $18.50, and children go free.',
  'Our next tour starts in 20 minutes by the main entrance.',
  "I'm sorry, the weather service didn't answer in time.",
  'Would you like me to save this file in your documents folder?',
  'Revenue grew from $40,000 to $55,000 last quarter.',
  'The meeting was moved to March 12th.',
  'It is 21 degrees outside, with a light breeze from the west.',
  'Dr. Patel can see you tomorrow afternoon.',
  'Take the second street on the left, then walk about 300 m.',
  'I found three recipes that use mushrooms and garlic.',
  'That painting was finished in 1889, shortly before he died.',
  "We don't have that size, but I can check another store.",
  'Your password must contain at least eight characters.',
  'Elephants live in close family groups led by the oldest female.',
  'Should I send the message now, or wait until the morning?',
  'The battery usually lasts through a whole working day.',
  'Thanks for visiting, and enjoy the rest of your journey!',
];
const ANSWERS = [
  'Yes.',
  'No.',
  'Stop.',
  'Always.',
  'Okay.',
  'Wait.',
  'Yes, please.',
  'No, thanks.',
  'Go ahead.',
  'Never mind.',
];

it.each(Object.keys(VOICES))('%s is understood by the embedded hearing', async (id) => {
  const [voice, recognizer] = await Promise.all([
    loadVoice({ provider: 'embedded', voice: id }, testAssets()),
    loadRecognizer({ provider: 'embedded' }, testAssets()),
  ]);
  onTestFinished(async () => void (await Promise.all([voice.close(), recognizer.close()])));

  async function roundTrip(texts: string[]) {
    const pairs: [string, string][] = [];
    for (const text of texts) {
      const clip = inRoom(join(silence(0.3), await record(voice, text), silence(0.3)), 0.5, 30);
      pairs.push([text, await recognizer.transcribe(clip, never)]);
    }
    return pairs;
  }
  expect(report(`${id}, sentences`, await roundTrip(SENTENCES))).toBeLessThan(0.1);
  expect(report(`${id}, short answers`, await roundTrip(ANSWERS))).toBeLessThan(0.4);
});
