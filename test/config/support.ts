import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { explain } from '../../src/base/errors.ts';
import { type AgentOptions, loadAgent } from '../../src/config/load.ts';
import { scratchFolder } from '../support/scratch.ts';

export const VOICES = ['kristin', 'john', 'ljspeech'];

/** A working folder that holds `files`, with the home at `home/` inside it. */
export function workspace(files: Record<string, unknown> = {}, variables: Record<string, string> = {}) {
  const cwd = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(join(cwd, name), isRaw ? content : JSON.stringify(content, null, 2));
  }
  const warnings: string[] = [];
  const env = { COMPERE_HOME: join(cwd, 'home'), ...variables };
  const context = { env, cwd, warn: (message: string) => warnings.push(message), voices: VOICES };
  const load = (options: AgentOptions = {}) => loadAgent(options, context);
  // Imported late, since it brings the whole server with it and most of these tests need none.
  const run = async (args: string[], input = '') =>
    (await import('../support/cli.ts')).runCli(args, { input, env, cwd });
  return {
    cwd,
    env,
    context,
    warnings,
    load,
    run,
    refusal: (options?: AgentOptions) => refusalOf(load(options)),
  };
}

/** The cause and remedy of the usage error that `work` must end in. */
export async function refusalOf(work: Promise<unknown>): Promise<string> {
  const error = await work.then(
    () => expect.fail('It was accepted.'),
    (thrown) => thrown,
  );
  expect(error, error.stack).toMatchObject({ code: 'usage', remedy: expect.any(String) });
  return explain(error);
}

/** The home's config.yml, with this as its default profile. */
export const withProfile = (profile: object) => ({
  'home/config.yml': { interactive_profiles: { default: profile } },
});
