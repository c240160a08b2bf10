import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runCli, startCli } from '../support/cli.ts';
import { obedientModel } from '../support/model-server.ts';
import { scratchFolder } from '../support/scratch.ts';

describe('interactive', () => {
  test('start serves a session, a second start joins that server, and stopping both ends it', async () => {
    const env = { COMPERE_HOME: scratchFolder() };
    const start = [
      'interactive',
      'start',
      '--no-open',
      '--json',
      '--tools',
      '[]',
      ...(await obedientModel()).flags,
    ];
    const server = startCli([...start, '--port', '0'], { env });
    const first = await server.next(undefined, 100_000);
    const { code, events } = await runCli([...start, '-m', 'metis-2.5', '-t', '-1'], { env });
    const [second] = events;
    expect([code, new URL(second.url).origin]).toEqual([0, new URL(first.url).origin]);
    expect((await fetch(second.url)).status).toBe(200);

    const ids = [first.session_id, second.session_id];
    const listed = await runCli(['interactive', 'list', '--json'], { env });
    expect(listed.events[0].data).toMatchObject([
      { session_id: ids[0] },
      { session_id: ids[1], idle_timeout: -1 },
    ]);
    const stopped = await runCli(['interactive', 'stop', '--json', ...ids], { env });
    expect(stopped.events).toEqual([{ data: { stopped_sessions: ids } }]);
    expect((await server.exited).code).toBe(0);
    expect((await runCli(['interactive', 'stop', ids[0]], { env })).code).toBe(1);
  }, 120_000);

  test('list is not misled by a server that was killed', async () => {
    const env = { COMPERE_HOME: scratchFolder(), TMPDIR: scratchFolder() };
    const server = startCli(['serve', '--json', '--port', '0'], { env });
    expect((await fetch(`${(await server.next()).url}/healthz`)).status).toBe(200);
    server.child.kill('SIGKILL');
    await server.exited;
    expect(await runCli(['interactive', 'list', '--json'], { env })).toMatchObject({
      code: 0,
      events: [{ data: [] }],
    });
  });

  test('a busy port is explained', async () => {
    const other = createServer().listen(0, '127.0.0.1');
    await once(other, 'listening');
    onTestFinished(() => void other.close());
    const { code, stderr } = await runCli(['serve', '--port', String((other.address() as any).port)]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/another program is using it.*--port/)]);
  });
});

describe('tools', () => {
  test('list shows the demo tools', async () => {
    const { events } = await runCli(['tools', 'list', '--json']);
    expect(events[0].map(({ name }: any) => name)).toEqual([
      'video/get_video',
      'calculator/calculate_roi',
      'calculator/calculate_margin',
      'calculator/forecast_revenue',
    ]);
  });

  test.each([
    [['calculator/calculate_margin', '{"revenue": 200, "cost": 150}'], 0, '25'],
    [['calculator/calculate_margin', '{"revenue": "lots"}'], 2, 'arguments are wrong'],
    [['calculator/calculate_margin', '{revenue}'], 2, 'not a JSON object'],
    [['calculator/nothing'], 2, 'no tool named'],
  ])('call %j exits %i', async (args, code, text) => {
    const result = await runCli(['tools', 'call', ...args]);
    expect(result.code).toBe(code);
    expect(code === 0 ? result.stdout : result.stderr).toContain(text);
  });
});

describe('speech', () => {
  test('what tts writes, stt reads back', async () => {
    const file = join(scratchFolder(), 'said.wav');
    await runCli(['speech', 'tts', '-t', 'The **garden** is open until seven.', '-o', file]);
    expect((await runCli(['speech', 'stt', '-a', file])).stdout).toMatch(
      /^The garden is open until (seven|7)\.?\n$/,
    );
  }, 120_000);

  test('a file that is not audio, and a voice that we do not have, are bad usage', async () => {
    const file = join(scratchFolder(), 'notes.wav');
    writeFileSync(file, 'These are not samples.');
    expect((await runCli(['speech', 'stt', '-a', file])).code).toBe(2);
    expect((await runCli(['speech', 'tts', '-t', 'Hi', '-o', file, '-v', 'nobody'])).code).toBe(2);
  });
});

test("every presenter's voice is among the voices", async () => {
  const [avatars, voices] = await Promise.all(
    ['avatar', 'voice'].map(async (kind) => (await runCli([kind, 'list', '--json'])).events[0].data),
  );
  expect(avatars.map(({ id }: any) => id)).toEqual(['maya', 'leo', 'amara']);
  expect(voices.map(({ id }: any) => id)).toEqual(
    expect.arrayContaining(avatars.map(({ voice }: any) => voice)),
  );
});
