// Strict stand-ins for the speech services. Whatever their documents forbid fails the test.
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { type WebSocket, WebSocketServer } from 'ws';
import type { SpeechProvider } from '../../src/config/agent.ts';
import { toSamples } from '../../src/protocol/audio.ts';
import { readWav, writeWav } from '../../src/speech/wav.ts';

export const KEY = 'sk-very-secret';
export const HEARD = 'Can you show me a fun video?';
export const MS_A_CHARACTER = 50;

const tone = (samples: number) => new Int16Array(samples).map((_, i) => 8000 * Math.sin(i / 10));
const soundOf = (text: string) => tone(text.length * MS_A_CHARACTER * 24);

/** One client's socket, and all that it has sent: samples or JSON. */
export interface Caller {
  socket: WebSocket;
  url: URL;
  received: any[];
  send(message: object): void;
}

export interface Conduct {
  /** Refuses everything with this status, and quotes the key. */
  status?: number;
  /** Closes each socket with this code, and quotes the key. */
  closeCode?: number;
  /** Takes requests and never answers. */
  silent?: boolean;
  /** ElevenLabs gives no timings, and spells `is_final` so. */
  untimed?: boolean;
}

export async function service(provider: SpeechProvider, conduct: Conduct = {}) {
  const callers: Caller[] = [];
  const requests: any[] = [];
  const faults: unknown[] = [];
  const strictly = async (check: () => unknown) => {
    try {
      await check();
    } catch (fault) {
      faults.push(fault);
    }
  };
  const admit = ({ headers, url = '' }: IncomingMessage) => {
    const scheme = provider === 'deepgram' ? 'Token' : 'Bearer';
    if (provider === 'elevenlabs') expect(headers['xi-api-key']).toBe(KEY);
    else expect(headers.authorization).toBe(`${scheme} ${KEY}`);
    expect(url).not.toContain(KEY);
    return new URL(url, 'http://localhost');
  };

  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (conduct.status)
      return void response.writeHead(conduct.status, { 'retry-after': '30' }).end(`no good: ${KEY}`);
    if (!body || conduct.silent) return;
    await strictly(async () => {
      const { asked, answer } = await answerRequest(provider, admit(request), request, body);
      requests.push(asked);
      response.write(answer);
    });
    response.end();
  });
  const sockets = new WebSocketServer({
    server,
    verifyClient: (_, done) => done(!conduct.status, conduct.status, `no good: ${KEY}`),
  });
  sockets.on('connection', (socket, request) =>
    strictly(() => {
      const send = (message: object) => socket.send(JSON.stringify(message));
      const caller: Caller = { socket, url: admit(request), received: [], send };
      const answer =
        provider === 'deepgram' ? liveDeepgram(caller) : liveElevenLabs(caller, conduct, requests);
      socket.on('message', (data: Buffer, isBinary) => {
        caller.received.push(isBinary ? toSamples(data) : JSON.parse(String(data)));
        void strictly(() => answer(caller.received.at(-1)));
      });
      callers.push(caller);
      if (conduct.closeCode) socket.close(conduct.closeCode, `no good: ${KEY}`);
    }),
  );

  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    for (const socket of sockets.clients) socket.terminate();
    server.closeAllConnections();
    server.close();
    expect(faults).toEqual([]);
  });
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const model = provider === 'elevenlabs' ? 'eleven_flash_v2_5' : 'a-model';
  const choice = { provider, origin: 'operator', baseUrl: `${origin}/v1`, apiKey: KEY, model } as const;
  return { origin, choice, callers, requests };
}

async function answerRequest(provider: SpeechProvider, url: URL, request: IncomingMessage, body: Buffer) {
  expect(request.method).toBe('POST');
  const type = request.headers['content-type']!;
  const wordsIn = (wav: Uint8Array) => (readWav(wav).some(Boolean) ? HEARD : '');
  if (provider === 'deepgram') {
    expect([url.pathname, type]).toEqual(['/v1/listen', 'audio/wav']);
    // These describe bare samples, and must not come with a container.
    expect(url.search).not.toMatch(/encoding|sample_rate/);
    checkTerms(url);
    const results = { channels: [{ alternatives: [{ transcript: wordsIn(body) }] }] };
    return { asked: Object.fromEntries(url.searchParams), answer: JSON.stringify({ results }) };
  }
  if (url.pathname.endsWith('/v1/audio/transcriptions')) {
    const asked: any = Object.fromEntries(
      await new Response(body, { headers: { 'content-type': type } }).formData(),
    );
    expect(asked.language ?? 'en').toMatch(/^(?!nb)[a-z]{2}$/);
    expect(asked.prompt?.length ?? 0).toBeLessThanOrEqual(896);
    expect(body.length).toBeLessThanOrEqual(25 * 2 ** 20);
    return {
      asked,
      answer: JSON.stringify({ text: wordsIn(new Uint8Array(await asked.file.arrayBuffer())) }),
    };
  }
  expect([url.pathname, type]).toEqual([expect.stringMatching(/\/v1\/audio\/speech$/), 'application/json']);
  const asked = JSON.parse(String(body));
  const [text, response_format] = [expect.any(String), provider === 'groq' ? 'wav' : 'pcm'];
  expect(asked).toEqual({ model: text, voice: text, input: text, response_format });
  expect(asked.input.length).toBeLessThanOrEqual(provider === 'groq' ? 200 : 4096);
  const sound = soundOf(asked.input);
  return { asked, answer: provider === 'groq' ? writeWav(sound, 24_000) : Buffer.from(sound.buffer) };
}

/** Its tokeniser is not published, so each byte is counted as a token. */
function checkTerms({ searchParams }: URL): void {
  const [terms, words] = [searchParams.getAll('keyterm'), searchParams.getAll('keywords')];
  expect(searchParams.get('model')?.startsWith('nova-3') ? words : terms).toEqual([]);
  expect(terms.length + words.length).toBeLessThanOrEqual(100);
  expect(Buffer.byteLength(terms.join(' '))).toBeLessThanOrEqual(500);
}

/** It only checks. Each test sends the results. */
function liveDeepgram({ url }: Caller) {
  expect(url.pathname).toBe('/v1/listen');
  expect(Object.fromEntries(url.searchParams)).toMatchObject({ encoding: 'linear16', sample_rate: '16000' });
  checkTerms(url);
  return (message: any) => {
    if (message instanceof Int16Array) expect(message.length).toBeGreaterThan(0);
    else expect(message).toEqual({ type: expect.stringMatching(/^(KeepAlive|Finalize|CloseStream)$/) });
  };
}

function liveElevenLabs({ url, send }: Caller, conduct: Conduct, requests: unknown[]) {
  expect(url.pathname).toMatch(/^\/v1\/text-to-speech\/[^/]+\/multi-stream-input$/);
  expect(url.searchParams.get('output_format')).toBe('pcm_24000');
  expect(Number(url.searchParams.get('inactivity_timeout'))).toBeLessThanOrEqual(180);
  const contexts = new Map<string, string>();

  return ({ context_id: contextId, text, flush, close_context, ...unknown }: any) => {
    expect(unknown).toEqual({});
    if (text === '') return;
    if (!contexts.has(contextId)) {
      expect([text, contexts.size < 5]).toEqual([' ', true]);
      return void contexts.set(contextId, '');
    }
    if (text !== undefined) expect(text).toMatch(/\S $/);
    if (flush) contexts.set(contextId, text);
    if (!close_context || conduct.silent) return;

    const input = contexts.get(contextId)!;
    requests.push({ input: input.trim() });
    // Several messages, cut inside words, each timed from its own start.
    for (const piece of input.match(/.{1,12}/gsu)!) {
      const chars = [...piece];
      const alignment = conduct.untimed
        ? null
        : {
            chars,
            charStartTimesMs: chars.map((_, i) => i * MS_A_CHARACTER),
            charDurationsMs: chars.map(() => MS_A_CHARACTER),
          };
      const audio = Buffer.from(soundOf(piece).buffer).toString('base64');
      send({ contextId, audio, isFinal: null, alignment, normalizedAlignment: alignment });
    }
    contexts.delete(contextId);
    send({ contextId, audio: null, [conduct.untimed ? 'is_final' : 'isFinal']: true });
  };
}
