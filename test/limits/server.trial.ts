import { once } from 'node:events';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { CLOSE, PROTOCOL } from '../../src/protocol/events.ts';
import { writeWav } from '../../src/speech/wav.ts';
import { obedientModel } from '../support/model-server.ts';
import { fileOf, startCapped, times } from './support.ts';

const TOKEN = 'a-token-that-is-long-enough-for-this-trial';

/** Runs `abuse` against the real `serve`, which must then still take a turn. */
async function withServer(abuse: (server: any) => Promise<unknown>) {
  const base = `${(await obedientModel()).mock.url}/v1`;
  const services = { llm_model: 'm', llm_base_url: base, stt_base_url: base, tts_base_url: base };
  const profile = { ...services, origins: ['https://museum.example'], tools: [] };
  const config = fileOf('config.yml', JSON.stringify({ interactive_profiles: { default: profile } }));
  const cli = startCapped(['serve', '--json', '--port', '0', '--config', config], {
    COMPERE_API_TOKEN: TOKEN,
  });
  const { url } = await cli.next();
  const post = (path: string, body?: any) =>
    fetch(url + path, {
      method: 'POST',
      headers: { authorization: `Bearer ${TOKEN}` },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
  const { link } = (await (await post('/a/default/sessions')).json()) as any;
  const connect = async () => {
    const socket = new WebSocket(`${url.replace('http', 'ws')}${link}/socket`, PROTOCOL).on(
      'error',
      () => {},
    );
    await once(socket, 'open');
    return socket;
  };

  await abuse({ post, link, connect });

  const socket = await connect();
  let received = '';
  socket.on('message', (data) => (received += data));
  socket.send(JSON.stringify({ type: 'text', text: 'Still there?' }));
  await expect.poll(() => received, { timeout: 20_000 }).toContain('I got: Still there?');
  socket.terminate();
  cli.child.kill();
  await cli.ended();
}

test('the socket', () =>
  withServer(async ({ connect }) => {
    const closeAfter = async (message: string, repeats = 1) => {
      const socket = await connect();
      for (let sent = 0; sent < repeats; sent++) socket.send(message);
      return (await once(socket, 'close'))[0];
    };
    const answer = { action: 'accept', content: { a: Array(130_000).fill(0) } };
    expect(await closeAfter('a'.repeat(300_000))).toBe(1009);
    expect(await closeAfter('['.repeat(250_000))).toBe(CLOSE.violation);
    expect(await closeAfter(JSON.stringify({ type: 'answer', id: '', answer }))).toBe(CLOSE.violation);
    expect(await closeAfter(JSON.stringify({ type: 'text', text: 'a'.repeat(32_001) }))).toBe(
      CLOSE.violation,
    );
    expect(await closeAfter(JSON.stringify({ type: 'say', text: 'a'.repeat(2001) }))).toBe(CLOSE.violation);
    expect(await closeAfter('{"type":"keep_alive"}', 100_000)).toBe(1006);
    // The allowance outlasts the connection.
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }));

test('sessions from one address', () =>
  withServer(async ({ post }) => {
    const answers = await Promise.all(Array.from({ length: 500 }, () => post('/a/default/sessions')));
    expect(answers.filter(({ status }) => status === 429)).toHaveLength(496);
  }));

test("an app's requests", () =>
  withServer(async ({ post, link }) => {
    const message = (content: unknown) => post(`${link}/apps`, { type: 'message', call: '', content });
    expect((await message('a'.repeat(300_000))).status).toBe(413);
    expect((await message(Array(130_000).fill(0))).status).toBe(413);
  }));

test("the API's bodies", () =>
  withServer(async ({ post }) => {
    const refused = async (path: string, body: unknown, what: string) =>
      expect.soft([400, 413, 422], what).toContain((await post(path, body)).status);
    const agent = (rest: string) => `{"name": "A", "mode": "ttt", ${rest}}`;
    await refused('/v1/agents', agent(`"instruction": "${'a'.repeat(1e6)}"`), 'size');
    await refused('/v1/agents', agent(`"tools": ${'['.repeat(4e5)}${']'.repeat(4e5)}`), 'nesting');
    await refused('/v1/agents', agent(times(80_000, (n) => `"k${n}":1`, ',')), 'keys');
    await refused('/v1/agents', agent(`"origins": [${times(400_000, () => '0', ',')}]`), 'bad origins');
    await refused('/v1/interactive/stop_sessions', { session_ids: Array(400_000).fill(0) }, 'bad ids');
    await refused('/v1/speech/tts', { text: 'a'.repeat(10_001) }, 'text');
    const audio = Buffer.from(writeWav(new Int16Array(11 * 60 * 8000), 8000)).toString('base64');
    await refused('/v1/speech/stt', { audio }, 'minutes');
    await refused('/v1/speech/stt', `{"audio": [${times(2e7, () => '[]', ',')}]}`, 'values in an upload');
  }));
