import { Mesh, type Object3D } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { conventionOf, shapeKey } from '../../../src/protocol/shape-names.ts';
import { clamp, type Pose } from '../pose.ts';
import { type FindJoint, jointsByName, lowerArms, poser } from './skeleton.ts';
import { arkitGaze, weightsOf } from './weights.ts';

/** A model that faces +Z and can take a pose. */
export interface Puppet {
  root: Object3D;
  take(pose: Pose): void;
}

export async function loadPuppet(file: ArrayBuffer): Promise<Puppet> {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  const description = new TextDecoder().decode(
    new Uint8Array(file, 20, new DataView(file).getUint32(12, true)),
  );
  const { VRM, VRMC_vrm } = JSON.parse(description).extensions ?? {};
  if (VRM || VRMC_vrm) return (await import('./vrm.ts')).loadVrm(loader, file);
  const { scene } = await loader.parseAsync(file, '');
  return shapedPuppet(scene, jointsByName(scene));
}

/** Moves a model by the names of its shapes. Each is set on every mesh that has it, or the teeth stay behind. */
export function shapedPuppet(root: Object3D, find: FindJoint): Puppet {
  const shapes = meshesOf(root).flatMap(({ morphTargetDictionary = {}, morphTargetInfluences = [] }) =>
    Object.entries(morphTargetDictionary).map(([name, index]) => ({
      name,
      key: shapeKey(name),
      index,
      influences: morphTargetInfluences,
      // A shape that is never driven may be what gives the model its looks.
      driven: false,
    })),
  );
  const convention = conventionOf(shapes.map(({ name }) => name));
  if (!convention) throw new Error('The model has no mouth shapes.');
  lowerArms(find);
  const move = poser(find);
  const hasEyeBones = find('leftEye') !== undefined;
  return {
    root,
    take(pose) {
      const weights = { ...weightsOf(convention, pose), ...(hasEyeBones ? {} : arkitGaze(pose)) };
      for (const shape of shapes) {
        shape.driven ||= Object.hasOwn(weights, shape.key);
        if (shape.driven) shape.influences[shape.index] = visible(weights[shape.key]);
      }
      move(pose);
    },
  };
}

/** Any weight but 0 costs a pass over the mesh. */
export const visible = (weight = 0) => (weight < 0.005 ? 0 : clamp(weight));

export function meshesOf(root: Object3D): Mesh[] {
  const meshes: Mesh[] = [];
  root.traverse((node) => node instanceof Mesh && meshes.push(node));
  return meshes;
}
