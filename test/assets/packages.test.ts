import { readdirSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { strToU8, zipSync } from 'fflate';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { engine, isEngineInstalled } from '../../src/assets/engines.ts';
import { cachedWheelFile, wheelFile } from '../../src/assets/wheel.ts';
import { testAssets } from '../support/assets.ts';
import { CONTENT, FILE, listen, temporaryFolder } from './hub.ts';

afterEach(() => void vi.unstubAllEnvs());

const emptyCache = async () =>
  testAssets({ cache: await temporaryFolder(), task: () => ({ update() {}, end() {} }) });

describe('engines', () => {
  it.each(['onnx', 'llama'])('pin every package of %s by hash, and name no registry', (name) => {
    const { packages } = JSON.parse(readFileSync(`engines/${name}/lock.json`, 'utf8'));
    const { '': root, ...pinned } = packages;
    expect(root.dependencies).toEqual(
      JSON.parse(readFileSync(`engines/${name}/package.json`, 'utf8')).dependencies,
    );
    for (const entry of Object.values<any>(pinned)) {
      expect(entry.integrity).toMatch(/^sha512-/);
      expect(entry.resolved).toBeUndefined();
    }
  });

  it("install ONNX Runtime with only this platform's binary", { timeout: 600_000 }, async () => {
    const url = await engine('onnx', testAssets());
    expect(isEngineInstalled('onnx', testAssets())).toBe(true);
    const binaries = fileURLToPath(new URL('../bin/napi-v6', url));
    expect(readdirSync(binaries)).toEqual([process.platform]);
    expect(readdirSync(join(binaries, process.platform))).toEqual([process.arch]);
  });

  it('install llama.cpp without CUDA or Vulkan', { timeout: 600_000 }, async () => {
    const builds = readdirSync(new URL('../../@node-llama-cpp', await engine('llama', testAssets())));
    expect(builds).toEqual([expect.not.stringMatching(/cuda|vulkan/)]);
  });

  it("pass on npm's complaint, and leave nothing that looks installed", async () => {
    const registry = await listen((_, response) => response.writeHead(403).end());
    vi.stubEnv('npm_config_registry', registry.url);
    vi.stubEnv('npm_config_cache', await temporaryFolder());
    const context = await emptyCache();
    await expect(engine('onnx', context)).rejects.toThrow(/Could not install ONNX Runtime.*403/s);
    expect(isEngineInstalled('onnx', context)).toBe(false);
  });

  it('say when there is no npm', async () => {
    vi.stubEnv('PATH', await temporaryFolder());
    await expect(engine('onnx', await emptyCache())).rejects.toThrow('npm was not found');
  });
});

describe('a model in a wheel', () => {
  const WHEEL = { ...FILE, project: 'example-model', version: '1.0', path: 'example_model/model.onnx' };

  /** Points the real pip at a folder holding one wheel, and at nothing else. */
  async function publish(model: Uint8Array) {
    const folder = await temporaryFolder();
    const wheel = zipSync({
      [WHEEL.path]: model,
      'example_model-1.0.dist-info/METADATA': strToU8(
        'Metadata-Version: 2.1\nName: example-model\nVersion: 1.0\n',
      ),
      'example_model-1.0.dist-info/WHEEL': strToU8('Wheel-Version: 1.0\nTag: py3-none-any\n'),
    });
    await writeFile(join(folder, 'example_model-1.0-py3-none-any.whl'), wheel);
    vi.stubEnv('PIP_NO_INDEX', '1');
    vi.stubEnv('PIP_FIND_LINKS', folder);
  }

  it('is taken out and cached', async () => {
    await publish(CONTENT);
    const context = await emptyCache();
    const path = await wheelFile(WHEEL, context);
    expect(readFileSync(path).equals(CONTENT)).toBe(true);
    expect(await cachedWheelFile(WHEEL, context)).toBe(path);
  });

  it('is refused if it is not the pinned one', async () => {
    await publish(new Uint8Array(CONTENT.length));
    const context = await emptyCache();
    await expect(wheelFile(WHEEL, context)).rejects.toThrow('does not hold the pinned');
    expect(await cachedWheelFile(WHEEL, context)).toBeUndefined();
  });

  it('says when there is no pip', async () => {
    vi.stubEnv('PATH', await temporaryFolder());
    await expect(wheelFile(WHEEL, await emptyCache())).rejects.toThrow('pip was not found');
  });
});
