import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { engine } from '../../src/assets/engines.ts';
import { testAssets } from '../support/assets.ts';
import { scratchFolder } from '../support/scratch.ts';

const OPEN_SHAPES = {
  oculus: 'viseme_aa',
  arkit: 'blendShape1.JawOpen',
  valid: 'h_expressions.AE_AA_h',
};
export type ModelKind = keyof typeof OPEN_SHAPES | 'vrm0' | 'vrm1';

const LIMBS = ['UpperArm', 'LowerArm', 'Hand', 'UpperLeg', 'LowerLeg', 'Foot'];
const BONES = [
  'head',
  'spine',
  'hips',
  ...['left', 'right'].flatMap((side) => LIMBS.map((limb) => side + limb)),
];

/**
 * A flat figure of human size: a green head, a blue shirt, and a red mouth that its one shape opens.
 * `edit` may change the description before it is packed.
 */
export function makeModel(kind: ModelKind, edit: (gltf: any) => unknown = () => {}): Buffer {
  // VRM 0.x faces the other way.
  const turn = kind === 'vrm0' ? -1 : 1;
  const panel = (half: number, top: number, bottom: number, z: number) =>
    [
      [-1, top],
      [-1, bottom],
      [1, bottom],
      [-1, top],
      [1, bottom],
      [1, top],
    ].map(([x, y]) => [turn * x! * half, y!, turn * z]);
  const lists = [
    panel(0.08, 1.75, 1.5, 0),
    panel(0.2, 1.5, 0, 0),
    panel(0.03, 1.57, 1.568, 0.01),
    panel(0, 0, -0.04, 0),
  ];
  const data = Buffer.from(new Float32Array(lists.flat(2)).buffer);
  const extreme = (list: number[][], pick: typeof Math.min) =>
    [0, 1, 2].map((axis) => pick(...list.map((point) => point[axis]!)));
  const shape = OPEN_SHAPES[kind as keyof typeof OPEN_SHAPES] ?? 'Fcl_MTH_A';
  const humanBones = BONES.map((bone, index) => ({ bone, node: 3 + index }));

  const gltf: any = {
    asset: { version: '2.0' },
    scene: 0,
    nodes: [
      { mesh: 0 },
      { mesh: 1 },
      { mesh: 2 },
      ...BONES.map((name, index) => ({ name, translation: [0, -index / 10, 0] })),
    ],
    scenes: [{ nodes: [0, 1, 2, ...humanBones.map(({ node }) => node)] }],
    meshes: [0, 1, 2].map((index) => ({
      primitives: [{ attributes: { POSITION: index }, material: index }],
    })),
    materials: Object.entries({ Skin: [0, 1, 0, 1], Shirt: [0, 0, 1, 1], Lips: [1, 0, 0, 1] }).map(
      ([name, baseColorFactor]) => ({ name, pbrMetallicRoughness: { baseColorFactor, metallicFactor: 0 } }),
    ),
    accessors: lists.map((list, index) => ({
      ...{ bufferView: 0, byteOffset: 72 * index, componentType: 5126, type: 'VEC3', count: 6 },
      ...{ min: extreme(list, Math.min), max: extreme(list, Math.max) },
    })),
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [{ byteLength: data.length }],
  };
  gltf.meshes[2].extras = { targetNames: [shape] };
  gltf.meshes[2].primitives[0].targets = [{ POSITION: 3 }];
  if (kind === 'vrm0') {
    const blendShapeGroups = [{ name: 'A', presetName: 'a', binds: [{ mesh: 2, index: 0, weight: 100 }] }];
    gltf.extensions = { VRM: { meta: {}, humanoid: { humanBones }, blendShapeMaster: { blendShapeGroups } } };
  }
  if (kind === 'vrm1') {
    const VRMC_vrm = {
      specVersion: '1.0',
      meta: { name: 'Test', authors: ['Test'], licenseUrl: 'https://vrm.dev/licenses/1.0/' },
      humanoid: { humanBones: Object.fromEntries(humanBones.map(({ bone, node }) => [bone, { node }])) },
      expressions: { preset: { aa: { morphTargetBinds: [{ node: 2, index: 0, weight: 1 }] } } },
    };
    gltf.extensions = { VRMC_vrm };
  }
  gltf.extensionsUsed = Object.keys(gltf.extensions ?? {});
  edit(gltf);

  const text = JSON.stringify(gltf);
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const words = (...values: number[]) => Buffer.from(new Uint32Array(values).buffer);
  return Buffer.concat([
    ...[Buffer.from('glTF'), words(2, 28 + json.length + data.length)],
    ...[words(json.length), Buffer.from('JSON'), json],
    ...[words(data.length), Buffer.from('BIN\0'), data],
  ]);
}

export function scratchFile(name: string, data: Uint8Array | string): string {
  const path = join(scratchFolder(), name);
  writeFileSync(path, data);
  return path;
}

/** From the engine that builds portraits, which this installs if need be. */
export async function loadSharp() {
  return createRequire(await engine('portrait', testAssets()))('sharp');
}

/** A built-in presenter as a PNG of 800 by 900 pixels. */
export async function presenterPicture(id: string): Promise<Buffer> {
  const sharp = await loadSharp();
  const drawing = readFileSync(`web/face/presenters/${id}.svg`);
  return sharp(drawing).resize(800, 900).flatten({ background: '#dde' }).png().toBuffer();
}
