// Installs the last commit as a user would, outside the checkout, with the Node and npm on the PATH.
// TRIAL_FROM=tarball or git tries only that way.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../../src/base/package.ts';
import { launchBrowser } from '../support/browser.ts';
import { obedientModel } from '../support/model-server.ts';

const CHECKOUT = packageFile('');
const scratch = mkdtempSync(join(tmpdir(), 'compere-install-'));
afterAll(() => rmSync(scratch, { recursive: true }));

/** What `npm run` leaves in the environment would point npm back at the checkout. */
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV$)/.test(name))),
  COMPERE_HOME: join(scratch, 'home'),
};

async function run(cwd: string, command: string, args: string[], input = ''): Promise<string> {
  const running = promisify(execFile)(command, args, { cwd, env });
  running.child.stdin?.end(input);
  const failed = (error: any) => Promise.reject(new Error(`${error.message}${error.stdout}`));
  return (await running.catch(failed)).stdout;
}

const SOURCES = {
  async tarball() {
    const clone = join(scratch, 'clone');
    await run(scratch, 'git', ['clone', CHECKOUT, clone]);
    symlinkSync(packageFile('node_modules'), join(clone, 'node_modules'), 'junction');
    await run(clone, 'npm', ['pack']);
    return join(clone, readdirSync(clone).find((name) => name.endsWith('.tgz'))!);
  },
  git: async () => `git+${pathToFileURL(CHECKOUT)}`,
};

const PROGRAM = `
  import { CompereError, createServer, type Session } from 'compere';
  import { CompereClient, type ServerEvent } from 'compere/client';

  const session: Session = await (await createServer({ agents: {} })).startSession('guide');
  export const used = [session.url.length, new CompereError('usage', '').remedy, CompereClient.name];
  // @ts-expect-error
  await createServer({ port: 'any' });
  // @ts-expect-error
  export const type: ServerEvent['type'] = 'no such event';
`;

describe.each(process.env.TRIAL_FROM ? [process.env.TRIAL_FROM] : Object.keys(SOURCES))('from %s', (from) => {
  const project = join(scratch, from);
  const compere = (args: string[], input?: string) =>
    run(project, 'npx', ['--no', 'compere', ...args], input);

  beforeAll(async () => {
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
    await run(project, 'npm', ['install', await SOURCES[from]()]);
  });

  test('chat calls a demo tool', async () => {
    const { flags } = await obedientModel();
    const output = await compere(['chat', '--json', ...flags], '["get_video"]\n');
    const events = output
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(events).toContainEqual(expect.objectContaining({ type: 'display', operation: 'show_video' }));
  });

  test('it hears what it says', async () => {
    await compere(['speech', 'tts', '-t', 'Good morning, and welcome to the museum.', '-o', 'said.wav']);
    expect(await compere(['speech', 'stt', '-a', 'said.wav'])).toMatch(/museum/i);
  });

  test('with no config, the page plays a video when asked', async () => {
    const main = join(project, 'node_modules/compere/dist/cli/main.js');
    const args = [main, 'interactive', 'start', '--json', '--no-open', '--port', '0'];
    const server = spawn('node', args, { cwd: project, env, stdio: ['ignore', 'pipe', 'inherit'] });
    const closed = once(server, 'close');
    onTestFinished(async () => void (server.kill() && (await closed)));
    const { url } = JSON.parse((await Promise.race([once(server.stdout, 'data'), closed]))[0]);
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(url);
    await page.getByRole('button', { name: 'Can you show me a fun video?' }).click();
    await page.locator('video').waitFor({ timeout: 600_000 });
    await expect
      .poll(() => page.locator('video').evaluate((video: any) => video.duration))
      .toBeGreaterThan(0);
  });

  test('the library serves, and the client loads', async () => {
    const script = `
      const server = await (await import('compere')).createServer({ agents: {}, port: 0 });
      console.log((await fetch(server.url + '/embed.js')).status, 'start' in (await import('compere/client')));
      await server.close();`;
    expect(await run(project, 'node', ['--input-type=module', '-e', script])).toBe('200 true\n');
  });

  test.each([
    ['node16', 'node16'],
    ['bundler', 'preserve'],
  ])('its types resolve under %s', async (moduleResolution, module) => {
    const compilerOptions = { moduleResolution, module, target: 'es2023', strict: true, noEmit: true };
    writeFileSync(join(project, 'program.ts'), PROGRAM);
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['program.ts'] }));
    expect(await run(project, packageFile('node_modules/.bin/tsc'), ['-p', '.'])).toBe('');
  });
});
