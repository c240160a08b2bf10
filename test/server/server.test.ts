import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { get } from 'node:http';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { decodeSpeech } from '../../src/protocol/audio.ts';
import { CLOSE, PROTOCOL, ServerEvent } from '../../src/protocol/events.ts';
import { testServer } from '../support/host.ts';
import { call, scriptedModel } from '../support/scripted.ts';

const NO_TOOLS = { flags: { tools: '[]' } };

async function connect(url: string, { after = 0, protocol = PROTOCOL, headers = {} } = {}) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/socket?after=${after}`, protocol, { headers });
  const events: any[] = [];
  const frames: any[] = [];
  socket.on('message', (data: Buffer, isBinary) => {
    if (isBinary) frames.push(decodeSpeech(data));
    else events.push(ServerEvent.parse(JSON.parse(data.toString())));
  });
  await once(socket, 'open');
  onTestFinished(() => socket.terminate());
  return {
    socket,
    frames,
    events,
    closed: once(socket, 'close').then(([code]) => code),
    send: (command: any) => socket.send(JSON.stringify(command)),
    next: (type: string) => vi.waitUntil(() => events.find((event) => event.type === type), 20_000),
  };
}

function statusOf(url: string, headers = {}) {
  return new Promise((resolve) => get(url, { headers }, (response) => resolve(response.resume().statusCode)));
}

describe('the socket', () => {
  test('carries a turn with sound, and resumes from a number', async () => {
    const { url } = await testServer({ ...NO_TOOLS, model: scriptedModel(['Hello there.']) });
    const first = await connect(url);
    first.send({ type: 'sound', on: true });
    first.send({ type: 'text', text: 'Hi' });
    const [frame] = await vi.waitUntil(() => first.frames.length > 0 && first.frames, 20_000);
    first.send({ type: 'played', reply: frame.reply, samples: frame.samples.length });
    await first.next('reply_end');

    const second = await connect(url, { after: (await first.next('user')).seq });
    await second.next('state');
    expect(second.events.map(({ type }) => type)).toEqual(['hello', 'text', 'reply_end', 'state']);
    expect(await first.closed).toBe(CLOSE.replaced);
  });

  test.each([
    ['text that is not JSON', '{', CLOSE.violation],
    ['an unknown command', '{"type":"start","tools":[]}', CLOSE.violation],
    ['a message over the limit', 'x'.repeat(300_000), 1009],
  ])('is closed by %s, and the conversation lives', async (_, message, code) => {
    const { url } = await testServer(NO_TOOLS);
    const client = await connect(url);
    client.socket.send(Buffer.from([1, 2, 3]));
    client.socket.send(message);
    expect(await client.closed).toBe(code);
    expect(await statusOf(`${url}/status`)).toBe(204);
  });

  test('is told when the session ends, and the link dies', async () => {
    const { url, conversation } = await testServer(NO_TOOLS);
    const client = await connect(url);
    await conversation.end('stopped');
    expect(await client.closed).toBe(CLOSE.ended);
    expect(await statusOf(url)).toBe(404);
  });
});

describe('access', () => {
  test('needs the link, our host name, our origin and our protocol', async () => {
    const { url, server } = await testServer(NO_TOOLS);
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/c\/[\w-]{32}$/);
    await expect(connect(`${server.url}/c/guess`)).rejects.toThrow('404');
    await expect(connect(url, { protocol: 'compere.v0' })).rejects.toThrow('400');
    for (const headers of [
      { origin: 'https://other.example' },
      { origin: 'http://127.0.0.1:1' },
      { origin: 'null' },
      { host: 'rebound.example' },
    ]) {
      await expect(connect(url, { headers })).rejects.toThrow('403');
      expect(await statusOf(url, headers)).toBe(403);
    }
    await connect(url, { headers: { origin: server.url } });
  });

  test('the page is served under a strict policy and keeps its link to itself', async () => {
    const { headers, status } = await fetch((await testServer(NO_TOOLS)).url);
    expect(status).toBe(200);
    expect(headers.get('content-security-policy')).toContain("default-src 'self'");
    expect(headers.get('referrer-policy')).toBe('no-referrer');
  });

  test('scripts are sent compressed', async () => {
    const response = await fetch(`${(await testServer(NO_TOOLS)).server.url}/embed.js`);
    expect(response.headers.get('content-encoding')).toBe('gzip');
    expect(await response.text()).toContain('compere-avatar');
  });

  test('the control socket is in a folder that only its owner can enter', async () => {
    const folder = join((await testServer(NO_TOOLS)).host.home, 'servers');
    const path = readFileSync(join(folder, readdirSync(folder)[0]!), 'utf8').split('\n')[0]!;
    expect(statSync(path).isSocket()).toBe(true);
    expect(statSync(dirname(path)).mode & 0o077).toBe(0);
  });

  test('inline media is served in ranges, and only beneath its own link', async () => {
    const { url, server, agent } = await testServer({ model: scriptedModel([[call('video/get_video')]]) });
    const client = await connect(url);
    client.send({ type: 'text', text: 'Video' });
    const [{ video_url }] = (await client.next('tool_result')).displays;
    const part = await fetch(`${url}/${video_url}`, { headers: { range: 'bytes=0-3' } });
    expect([part.status, part.headers.get('content-type')]).toEqual([206, 'video/webm']);
    expect(Buffer.from(await part.arrayBuffer()).toString('hex')).toBe('1a45dfa3');
    const other = await server.start(agent, 'visitor');
    expect(await statusOf(`${other.url}/${video_url}`)).toBe(404);
  });
});
