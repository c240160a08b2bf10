import { buffer, json } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { deferred } from '../../src/base/abort.ts';
import { collect } from '../../src/base/flow.ts';
import { loadRecognizer, loadVoice } from '../../src/providers/speech/index.ts';
import { readWav, writeWav } from '../../src/speech/wav.ts';
import { type Handler, listen } from '../assets/hub.ts';
import { testAssets } from '../support/assets.ts';
import { cuesOf, join, never } from './audio.ts';
import { HEARD, service } from './services.ts';

const tone = (samples: number) => new Int16Array(samples).map((_, i) => 8000 * Math.sin(i / 10));
const bytesOf = (samples: Int16Array) => Buffer.from(samples.buffer);

async function connect(handler: Handler) {
  const { url, requests } = await listen(handler);
  const endpoint = {
    provider: 'compatible',
    origin: 'operator',
    baseUrl: `${url}/v1/`,
    apiKey: 'sk-test',
  } as const;
  const voice = await loadVoice({ ...endpoint, voice: 'nova' }, testAssets());
  const recognizer = await loadRecognizer(endpoint, testAssets());
  return { requests, voice, recognizer, speak: (text = 'Hello.') => collect(voice.speak(text, never)) };
}

describe('a transcription server', () => {
  it('is sent the clip as a WAV, with the key', async () => {
    let form: FormData | undefined;
    const { recognizer, requests } = await connect(async (request, response) => {
      form = await new Response(await buffer(request), { headers: request.headers as any }).formData();
      response.end('{"text": " Hello there. "}');
    });
    expect(await recognizer.transcribe(tone(8000), never)).toBe('Hello there.');
    expect(requests[0]).toMatchObject({
      url: '/v1/audio/transcriptions',
      headers: { authorization: 'Bearer sk-test' },
    });
    expect(form!.get('model')).toBe('whisper-1');
    expect(readWav(new Uint8Array(await (form!.get('file') as Blob).arrayBuffer()))).toEqual(tone(8000));
  });

  it('is sent a long recording in parts that it takes, and its own code for Norwegian', async () => {
    const { choice, requests } = await service('openai');
    const recognizer = await loadRecognizer({ ...choice, language: 'nb-NO' }, testAssets());
    const clip = new Int16Array(14 * 60 * 16_000).fill(100);
    expect(await recognizer.transcribe(clip, never)).toBe([HEARD, HEARD, HEARD].join(' '));
    expect(requests.reduce((bytes, { file }) => bytes + file.size - 44, 0)).toBe(clip.byteLength);
  });

  it('is prompted with as many expected phrases as it takes', async () => {
    const { choice, requests } = await service('groq');
    const recognizer = await loadRecognizer(choice, testAssets());
    const phrases = ['oat milk', 'milk', 'Cortado', ...Array.from({ length: 900 }, (_, i) => `item${i}`)];
    await recognizer.transcribe(tone(8000), never, { phrases });
    expect(requests[0].prompt).toMatch(/^oat milk, Cortado, item0, /);
  });

  it('is not believed when it recites its prompt', async () => {
    const phrases = ['tea', 'latte', 'mocha', 'cortado', 'espresso', 'chai'];
    const { recognizer } = await connect((_, response) => response.end(`{"text": "${phrases.join(', ')}."}`));
    expect(await recognizer.transcribe(tone(8000), never, { phrases })).toBe('');
  });

  it('is asked again after a passing fault', async () => {
    const { recognizer, requests } = await connect((_, response) =>
      requests.length === 1 ? response.writeHead(503).end() : response.end('{"text": "Yes."}'),
    );
    expect(await recognizer.transcribe(tone(8000), never)).toBe('Yes.');
  });

  it('is not believed when it answers with something else', async () => {
    const { recognizer } = await connect((_, response) => response.end('<html>'));
    await expect(recognizer.transcribe(tone(8000), never)).rejects.toThrow(
      'did not answer with a transcript',
    );
  });
});

describe('a speech server', () => {
  it('is heard before it has finished, whatever the bytes are cut at', async () => {
    const sound = tone(12_000);
    const firstHeard = deferred();
    let asked: unknown;
    const { voice } = await connect(async (request, response) => {
      asked = await json(request);
      response.write(bytesOf(sound).subarray(0, 4801));
      await firstHeard.promise;
      response.end(bytesOf(sound).subarray(4801));
    });
    const parts: Int16Array[] = [];
    for await (const { samples, sampleRate } of voice.speak('Hello.', never)) {
      firstHeard.resolve();
      parts.push(samples);
      expect(sampleRate).toBe(24_000);
    }
    expect(join(...parts)).toEqual(sound);
    expect(asked).toEqual({ model: 'tts-1', voice: 'nova', input: 'Hello.', response_format: 'pcm' });
  });

  it.each([undefined, 0, 0xffffffff])('may send a WAV, with %s as its length', async (length) => {
    const wav = Buffer.from(writeWav(tone(5000), 22_050));
    if (length !== undefined) for (const at of [4, 40]) wav.writeUInt32LE(length, at);
    const chunks = await (await connect((_, response) => response.end(wav))).speak();
    expect(chunks[0]!.sampleRate).toBe(22_050);
    expect(join(...chunks.map(({ samples }) => samples))).toEqual(tone(5000));
  });

  it('gets a mouth that follows the spelling, closes in pauses, and keeps words in step', async () => {
    const sound = join(new Int16Array(2400), tone(9600), new Int16Array(7200), tone(9600));
    const chunks = await (await connect((_, response) => response.end(bytesOf(sound)))).speak(
      'Mama, so soon!',
    );
    let offset = 0;
    const [visemes, words]: any[][] = [[], []];
    for (const chunk of chunks) {
      visemes!.push(...chunk.visemes.map((cue) => ({ ...cue, at: cue.at + offset })));
      words!.push(...chunk.words.map((cue) => ({ ...cue, at: cue.at + offset })));
      offset += chunk.samples.length;
    }
    const shapeAt = (at: number) => visemes!.findLast((cue) => cue.at <= at).viseme;
    expect([1000, 3000, 5000, 16_000, 19_800, sound.length].map(shapeAt)).toEqual([
      'sil',
      'PP',
      'aa',
      'sil',
      'SS',
      'sil',
    ]);
    const voicedAt = (at: number) => words!.findLast((cue) => cue.at <= at)?.end;
    expect([3000, 19_000, sound.length].map(voicedAt)).toEqual([undefined, 5, 14]);
  });

  it("is sent no more than Groq's 200 characters at a time, with one run of cues", async () => {
    const { choice, requests } = await service('groq');
    const text = `${'so very '.repeat(20)}long, ${'and on '.repeat(10)}it goes.`;
    const { words } = cuesOf(await collect((await loadVoice(choice, testAssets())).speak(text, never)));
    expect(requests.map(({ input }) => input)).toEqual(text.split(/(?<=,) /));
    const ends = words.map(({ end }) => end);
    expect([ends, ends.at(-1)]).toEqual([ends.toSorted((a, b) => a - b), text.length]);
  });

  it('is hung up on when the speech is aborted', async () => {
    const hungUp = deferred();
    const { voice } = await connect((_, response) =>
      response.on('close', hungUp.resolve).write(bytesOf(tone(4000))),
    );
    const abort = new AbortController();
    const speaking = async () => {
      for await (const _ of voice.speak('Hello.', abort.signal)) abort.abort(new Error('interrupted'));
    };
    await expect(speaking()).rejects.toThrow('interrupted');
    await hungUp.promise;
  });

  it.each<[string, Handler, object]>([
    [
      'a wrong key',
      (_, r) => r.writeHead(401).end(),
      { code: 'unauthorized', remedy: expect.stringContaining('COMPERE_TTS_API_KEY') },
    ],
    [
      'a complaint',
      (_, r) => r.writeHead(400).end('no such voice for sk-test'),
      { message: expect.stringContaining('no such voice for [key]') },
    ],
    [
      'a refusal in JSON',
      (_, r) =>
        r.writeHead(403).end('{"detail":{"status":"x","message":"No terms accepted for \\u0073k-test"}}'),
      { message: expect.stringMatching(/HTTP 403 No terms accepted for \[key\]\.$/) },
    ],
    [
      'no credit',
      (_, r) => r.writeHead(429).end('{"error":{"code":"insufficient_quota"}}'),
      { retryable: false },
    ],
    ['overload', (_, r) => r.writeHead(429, { 'retry-after': '9' }).end(), { retryable: true }],
    [
      'MP3',
      (_, r) => r.writeHead(200, { 'content-type': 'audio/mpeg' }).end('ID3'),
      { message: expect.stringContaining('audio/mpeg') },
    ],
    ['no sound', (_, r) => r.end(), { message: expect.stringContaining('no sound') }],
    ['a dropped connection', (request) => request.socket.destroy(), { code: 'unreachable' }],
  ])('has %s explained', async (_, handler, error) => {
    await expect((await connect(handler)).speak()).rejects.toMatchObject(error);
  });
});
