import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { packageFile } from '../../src/base/package.ts';
import { createServer } from '../../src/index.ts';
import { PROTOCOL } from '../../src/protocol/events.ts';
import { runCli, startCli } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';

const SITE = 'https://museum.example';
const UNLIMITED = { name: 'shop', command: 'shop-server' };

async function greetingAt(link: string) {
  const socket = new WebSocket(`${link.replace('http', 'ws')}/socket`, PROTOCOL);
  const events: any[] = [];
  socket.on('message', (data) => events.push(JSON.parse(String(data))));
  await once(socket, 'open');
  onTestFinished(() => socket.terminate());
  const { text } = await vi.waitUntil(() => events.find(({ type }) => type === 'text'), 20_000);
  return [events[0].role, text];
}

describe('the library', () => {
  const env = () => ({ ...process.env, COMPERE_HOME: scratchFolder() });

  test('publishes the agents that have origins, and gives links to any', async () => {
    const agents = {
      guide: { mode: 'ttt', origins: [SITE] },
      members: { mode: 'ttt', greeting: 'Welcome back, {{visitor.name}}.' },
    };
    const server = await createServer({ agents, env: env(), port: 0 });
    onTestFinished(server.close);
    const statusOf = async (name: string) => (await fetch(`${server.url}/a/${name}`)).status;
    expect([await statusOf('guide'), await statusOf('members')]).toEqual([200, 404]);

    const session = await server.startSession('members', { visitor: { id: 17, name: 'Sam' } });
    expect(await greetingAt(session.url)).toEqual(['visitor', 'Welcome back, Sam.']);
    await expect(server.startSession('members', { visitr: {} } as any)).rejects.toThrow('not a known key');
    await expect(server.startSession('nobody')).rejects.toMatchObject({
      remedy: 'Choose one of: guide, members.',
    });
    await server.close();
    expect(await session.ended).toBe('stopped');
  }, 120_000);

  test.each([
    [{ agents: { guide: { tools: [UNLIMITED] } } }, /"shop" has no allowed_tools/],
    [{ agents: { guide: { origins: ['*'] } } }, /origins/],
    [{ agents: {}, publicUrl: 'talk' }, /publicUrl/],
  ])('refuses %j', async (options: any, complaint) => {
    await expect(createServer({ ...options, env: env() })).rejects.toThrow(complaint);
  });
});

describe('serve', () => {
  const configOf = (text: string) => {
    const path = join(scratchFolder(), 'config.yml');
    writeFileSync(path, text);
    return ['--config', path];
  };

  test('publishes the example, within the limit given', async () => {
    const example = readFileSync(packageFile('examples/embedding/config.yml'), 'utf8');
    // Speaking alone needs no language model.
    const config = configOf(
      `${example.replace('catalogue.js', packageFile('examples/embedding/catalogue.js'))}    mode: ttt\n`,
    );
    const cli = startCli(['serve', '--json', '--port', '0', '--max-visitors', '1', ...config]);
    const { url, agents } = await cli.next(undefined, 100_000);
    expect(agents).toEqual([{ name: 'guide', url: `${url}/a/guide` }]);
    const enter = () =>
      fetch(`${agents[0].url}/sessions`, { method: 'POST', headers: { origin: 'http://localhost:8080' } });
    const { link }: any = await (await enter()).json();
    expect(await greetingAt(url + link)).toEqual(['visitor', "Hello, I'm Maya. What can I show you?"]);
    expect((await enter()).status).toBe(429);
    cli.child.kill();
    expect((await cli.exited).code).toBe(0);
  }, 120_000);

  test('refuses a server with no allowed_tools, and a limit that is no count', async () => {
    const config = configOf(
      JSON.stringify({ interactive_profiles: { guide: { origins: [SITE], tools: [UNLIMITED] } } }),
    );
    expect(await runCli(['serve', ...config])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('allowed_tools'),
    });
    expect(await runCli(['serve', '--max-visitors', '0'])).toMatchObject({ code: 2 });
  });
});
