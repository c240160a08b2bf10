import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { isPublished, loadServedConfig } from '../../src/config/served.ts';
import { PROTOCOL } from '../../src/protocol/events.ts';
import { loadContext } from '../../src/runtime/load-context.ts';
import { admin } from '../../src/server/admin.ts';
import { startServer } from '../../src/server/server.ts';
import { testHost } from './host.ts';
import { scratchFolder } from './scratch.ts';

export const API_TOKEN = 'the-operators-own-test-token';
export const SECRET_KEY = 'a key that every node in these tests shares';

/**
 * What `compere serve` runs, in this process, with a scripted model, voice and hearing. `profiles` are
 * those of its config, `server` takes its flags, and the rest is as for `testHost`.
 */
export async function testNode({
  profiles = { default: { tools: [] } },
  server: flags,
  ...options
}: any = {}) {
  const { host, env, warn, warnings } = await testHost({
    allowedAddresses: ['127.0.0.1'],
    ...options,
    env: { COMPERE_SECRET_KEY: SECRET_KEY, ...options.env },
  });
  const file = join(scratchFolder(), 'config.yml');
  writeFileSync(file, JSON.stringify({ interactive_profiles: profiles }));
  const config = await loadServedConfig(file, await loadContext(env, warn, host.store.folders));
  const server = await startServer(host, {
    port: 0,
    ...flags,
    config,
    admin: (site) => admin(site, { token: API_TOKEN, logger: options.logger }),
  });
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= server.close());
  onTestFinished(close);
  for (const agent of config.agents) if (isPublished(agent)) await server.publish(agent);
  const url = flags?.port ? `http://127.0.0.1:${flags.port}` : server.url;
  return { url, host, warnings, close, cluster: server.node, api: apiAt(url) };
}

/** Calls a route, given as `METHOD /path`, and gives the answer's JSON with its `status`. */
export function apiAt(url: string, token = API_TOKEN) {
  return async (route: string, body?: unknown): Promise<any> => {
    const [method, path] = route.split(' ');
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    return { ...JSON.parse((await response.text()) || '{}'), status: response.status };
  };
}

/** A visitor on a session's link, with no sound. Resolves once it has been greeted. */
export async function visit(link: string, after = 0) {
  const socket = new WebSocket(`${link.replace('http', 'ws')}/socket?after=${after}`, PROTOCOL);
  const events: any[] = [];
  socket.on('message', (data, isBinary) => isBinary || events.push(JSON.parse(String(data))));
  const closed = new Promise<number>((resolve) => socket.on('close', resolve));
  onTestFinished(() => socket.terminate());
  await once(socket, 'message');
  const of = (type: string) => events.filter((event) => event.type === type);
  const send = (command: object) => socket.send(JSON.stringify(command));
  /** The `count`th event of a type, once it has come. */
  const until = (type: string, count = 1) =>
    vi.waitUntil(() => of(type)[count - 1], { timeout: 20_000, interval: 10 });
  return {
    socket,
    events,
    closed,
    of,
    send,
    until,
    lastSeq: () => events.findLast((event) => event.seq)?.seq ?? after,
    /** Takes a turn, and waits for its reply to end. */
    async ask(text: string) {
      const replies = of('reply_end').length;
      send({ type: 'text', text });
      await until('reply_end', replies + 1);
      return of('text').at(-1)?.text;
    },
  };
}
