import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compileFunction } from 'node:vm';

/** Takes a square picture of `size` pixels a side. */
export interface Network {
  size: number;
  run(input: Float32Array): Promise<Float32Array[]>;
}

export interface Networks {
  /** MediaPipe's BlazeFace, for faces near the camera. */
  detector: Network;
  /** MediaPipe's face mesh. */
  mesh: Network;
}

/** The part of LiteRT.js that is used. */
interface LiteRt {
  loadLiteRt(script: string): Promise<unknown>;
  loadAndCompile(model: Uint8Array, options: object): Promise<{ run(inputs: Tensor[]): Promise<Tensor[]> }>;
  Tensor: new (data: Float32Array, shape: number[]) => Tensor;
}
interface Tensor {
  toTypedArray(): Float32Array;
  delete(): void;
}

/** The pinned package holds its models end to end in this file. None of its code is run. */
const ARCHIVE = '../../../@mediapipe/face_mesh/face_mesh_solution_packed_assets.data';
const MODELS = {
  detector: { start: 3_757_224, end: 3_986_256, size: 128 },
  mesh: { start: 2_495_952, end: 3_737_848, size: 192 },
};

/** Call this only in a thread of its own, since it sets globals. */
export async function loadNetworks(engine: string): Promise<Networks> {
  const [liteRt, archive] = await Promise.all([loadLiteRt(engine), readFile(new URL(ARCHIVE, engine))]);
  const load = async ({ start, end, size }: (typeof MODELS)['mesh']): Promise<Network> => {
    const model = await liteRt.loadAndCompile(archive.subarray(start, end), { accelerator: 'wasm' });
    return {
      size,
      async run(data) {
        const input = new liteRt.Tensor(data, [1, size, size, 3]);
        const outputs = await model.run([input]);
        const values = outputs.map((output) => output.toTypedArray().slice());
        for (const tensor of [input, ...outputs]) tensor.delete();
        return values;
      },
    };
  };
  return { detector: await load(MODELS.detector), mesh: await load(MODELS.mesh) };
}

/** LiteRT's WebAssembly runs in Node, but its loader expects a web worker, and so is given the look of one. */
async function loadLiteRt(engine: string): Promise<LiteRt> {
  const script = fileURLToPath(new URL('../wasm/litert_wasm_compat_internal.js', engine));
  const define = compileFunction(`${await readFile(script, 'utf8')}; return ModuleFactory`, [
    'require',
    '__dirname',
  ]);
  const self = { ModuleFactory: define(createRequire(script), dirname(script)) };
  Object.assign(globalThis, { self, importScripts() {} });
  const liteRt: LiteRt = await import(engine);
  await liteRt.loadLiteRt(script);
  return liteRt;
}
