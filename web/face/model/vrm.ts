import { type VRM, VRMLoaderPlugin, VRMUtils } from '@pixiv/three-vrm';
import type { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { type Puppet, shapedPuppet, visible } from './puppet.ts';
import { eyeAngles, type FindJoint, lowerArms, poser } from './skeleton.ts';
import { weightsOf } from './weights.ts';

const EXPRESSIONS = ['aa', 'ee', 'ih', 'oh', 'ou', 'blink'];
/** Seconds. Hair flies about if it is swung through a long gap between frames. */
const LONGEST_STEP = 0.05;

export async function loadVrm(loader: GLTFLoader, file: ArrayBuffer): Promise<Puppet> {
  loader.register((parser) => new VRMLoaderPlugin(parser, { autoUpdateHumanBones: false }));
  const vrm: VRM = (await loader.parseAsync(file, '')).userData.vrm;
  const { scene, humanoid, expressionManager: expressions, lookAt } = vrm;
  VRMUtils.rotateVRM0(vrm);
  const find: FindJoint = (joint) => humanoid.getRawBoneNode(joint) ?? undefined;
  if (!expressions?.getExpression('aa')?.binds.length) return shapedPuppet(scene, find);

  VRMUtils.removeUnnecessaryVertices(scene);
  lowerArms(find);
  // The file says how far its own eyes may turn.
  const move = poser((joint) => (joint.endsWith('Eye') ? undefined : find(joint)));
  scene.updateMatrixWorld(true);
  vrm.springBoneManager?.reset();
  let takenAt = performance.now();
  return {
    root: scene,
    take(pose) {
      const weights = weightsOf('vrm', pose);
      for (const name of EXPRESSIONS) expressions.setValue(name, visible(weights[name]));
      if (lookAt) Object.assign(lookAt, eyeAngles(pose));
      move(pose);
      const now = performance.now();
      vrm.update(Math.min(LONGEST_STEP, (now - takenAt) / 1000));
      takenAt = now;
    },
  };
}
