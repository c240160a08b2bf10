import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { collect } from '../../src/base/flow.ts';
import { readRequest } from '../../src/config/requests.ts';
import { loadServedConfig } from '../../src/config/served.ts';
import { PRESENTERS } from '../../src/protocol/presenters.ts';
import { betterVoice, loadDefaultVoice } from '../../src/providers/speech/kokoro/upgrade.ts';
import { withProfile, workspace } from '../config/support.ts';
import { scratchFolder } from '../support/scratch.ts';
import { never } from './audio.ts';

const LARGE = { processor: 'Large', cores: 8, bytes: 16e9 };

it('tries a Kokoro voice for each presenter only on a machine with room to spare', () => {
  const on = (cores: number, bytes: number) =>
    Object.values(PRESENTERS).map(({ voice }) => betterVoice(voice, { ...LARGE, cores, bytes }) ?? voice);
  expect(on(8, 16e9)).toEqual(['heart', 'michael', 'bella']);
  for (const kept of [on(2, 64e9), on(7, 64e9), on(16, 4e9)])
    expect(kept).toEqual(['kristin', 'john', 'ljspeech']);
});

it('leaves a chosen voice alone', async () => {
  const { load } = workspace();
  expect((await load({})).voice).toMatchObject({ voice: 'kristin', isDefault: true });
  expect((await load({ voice: 'kristin' })).voice).toEqual({ provider: 'embedded', voice: 'kristin' });
});

it("leaves a server's voices alone, from a profile or from the API", async () => {
  const { context, cwd } = workspace(withProfile({ tools: [] }));
  const config = await loadServedConfig(join(cwd, 'home/config.yml'), context);
  const made = await readRequest({ name: 'a', body: {}, inherits: 'providers', warn() {} }, config);
  const piper = { provider: 'embedded', voice: 'kristin' };
  expect([config.agents[0]!.voice, made.voice]).toEqual([piper, piper]);
});

describe('on a large machine', () => {
  /** Each voice says a sentence in a second. Kokoro's work takes the next of `paces`, and fails at "Broken". */
  function rig(paces: number[], cache = scratchFolder(), fault?: 'load' | 'speak', machine = LARGE) {
    const log = { loaded: [] as string[], closed: [] as string[], warnings: [] as string[] };
    let now = 0;
    async function load(name: string) {
      const isKokoro = name === 'heart';
      if (isKokoro && fault === 'load') throw new Error('No such model.');
      log.loaded.push(name);
      return {
        close: async () => void log.closed.push(name),
        async *speak(text: string, signal: AbortSignal) {
          const pace = paces.length > 1 ? paces.shift()! : paces[0]!;
          for (const { 0: sentence, index } of text.matchAll(/[^.?]+./g)) {
            signal.throwIfAborted();
            if (isKokoro && (fault === 'speak' || sentence.includes('Broken'))) throw new Error('It broke.');
            now += 1000 * pace;
            const sampleRate = isKokoro ? 2400 : 2205;
            const words = [{ end: index + sentence.length, at: sampleRate }];
            yield { samples: new Int16Array(sampleRate), sampleRate, visemes: [], words };
          }
        },
      };
    }
    const clock = { now: () => now, after: () => () => {} };
    const warn = (message: string) => log.warnings.push(message);
    const voice = loadDefaultVoice('kristin', load, { cache, warn, clock, machine, signal: never });
    return voice.then((voice) => ({ ...log, voice, cache }));
  }

  it('Kokoro is kept if it keeps up, even after a slow first try, and is not timed again', async () => {
    const { loaded, warnings, cache } = await rig([0.6, 0.2]);
    expect([loaded, warnings]).toEqual([['heart'], []]);
    expect((await rig([5], cache)).loaded).toEqual(['heart']);
  });

  it('Piper is used if Kokoro is too slow, and Kokoro is tried again only on another machine', async () => {
    const { loaded, closed, warnings, cache } = await rig([0.5]);
    expect([loaded, closed]).toEqual([['heart', 'kristin'], ['heart']]);
    expect(warnings).toEqual([expect.stringContaining('heart takes 0.50 s')]);
    expect(await rig([0.1], cache)).toMatchObject({ loaded: ['kristin'], warnings: [] });
    expect((await rig([0.1], cache, undefined, { ...LARGE, cores: 16 })).loaded).toEqual(['heart']);
  });

  it.each(['load', 'speak'] as const)('Piper is used if Kokoro cannot %s, for this start', async (fault) => {
    const { loaded, closed, warnings, cache } = await rig([0.1], undefined, fault);
    expect(loaded.filter((name) => !closed.includes(name))).toEqual(['kristin']);
    expect(warnings).toEqual([expect.stringContaining('The voice is kristin, not heart.')]);
    expect((await rig([0.1], cache)).loaded).toEqual(['heart']);
  });

  it('Piper takes over in mid-phrase, at the same rate, but not for an interruption', async () => {
    const { voice, loaded, warnings } = await rig([0.1]);
    await expect(collect(voice.speak('Hello.', AbortSignal.abort('stop')))).rejects.toBe('stop');
    expect(loaded).toEqual(['heart']);

    const chunks = await collect(voice.speak('One. Broken. Three.', never));
    expect(chunks.map(({ samples, sampleRate, words }) => [samples.length, sampleRate, words])).toEqual(
      [4, 12, 19].map((end) => [2400, 2400, [{ end, at: 2400 }]]),
    );
    expect(await collect(voice.speak('Broken.', never))).toHaveLength(1);
    expect([loaded, warnings.length]).toEqual([['heart', 'kristin'], 1]);
  });
});
