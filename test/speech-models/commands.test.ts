import { join } from 'node:path';
import { expect, it } from 'vitest';
import { listen } from '../assets/hub.ts';
import { runCli } from '../support/cli.ts';
import { obedientModel } from '../support/model-server.ts';
import { scratchFolder } from '../support/scratch.ts';
import { HEARD, KEY, service } from './services.ts';

it('speaks through ElevenLabs and hears through Deepgram, and then exits', { timeout: 90_000 }, async () => {
  const [voice, hearing] = [await service('elevenlabs'), await service('deepgram')];
  const env = {
    ELEVENLABS_API_KEY: KEY,
    ELEVENLABS_BASE_URL: voice.origin,
    DEEPGRAM_API_KEY: KEY,
    DEEPGRAM_BASE_URL: hearing.origin,
  };
  const file = join(scratchFolder(), 'price.wav');
  const speech = (...args: string[]) => runCli(['speech', ...args, '--language', 'de'], { env });

  const said = await speech(
    'tts',
    '--tts-model',
    'elevenlabs/eleven_flash_v2_5',
    '-t',
    'Nur 2 €.',
    '-o',
    file,
  );
  expect(said).toMatchObject({ code: 0, stderr: '' });
  expect(voice.requests).toEqual([{ input: 'Nur zwei Euro.' }]);
  expect(await speech('stt', '--stt-model', 'deepgram/nova-3', '-a', file)).toMatchObject({
    code: 0,
    stdout: `${HEARD}\n`,
  });
});

it('refuses at the start a language that the embedded models lack', async () => {
  const { code, stderr } = await runCli([
    'interactive',
    'start',
    '--no-open',
    '--port',
    '0',
    '--language',
    'de',
  ]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('--stt-model deepgram/nova-3')]);
});

it('chats in any language, with the fallback model when the first one refuses', {
  timeout: 90_000,
}, async () => {
  const [refusing, { mock }] = [
    await listen((_, response) => response.writeHead(401).end()),
    await obedientModel(),
  ];
  const models = [
    '--llm-base-url',
    refusing.url,
    '--llm-model',
    'first',
    '--fallback-llm-model',
    'ollama/second',
  ];
  const { code, events } = await runCli(['chat', '--json', '--language', 'de', '--tools', '[]', ...models], {
    input: 'Hallo\n',
    env: { OLLAMA_HOST: mock.url },
  });
  expect([code, events.at(-1)]).toMatchObject([0, { type: 'turn_end', text: 'I got: Hallo' }]);
  expect(refusing.requests).not.toEqual([]);
});
