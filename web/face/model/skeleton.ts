import { Euler, MathUtils, type Object3D, Quaternion, Vector3 } from 'three';
import type { Pose } from '../pose.ts';

/** The joints that are moved, by their VRM names, and what other exporters call them. */
const JOINTS = {
  chest: /^(spine0?2|upperchest|chest)$/,
  neck: /^neck(01)?$/,
  head: /^head$/,
  leftEye: /^(lefteye|leye|eyel)$/,
  rightEye: /^(righteye|reye|eyer)$/,
  leftUpperArm: /^(leftarm|leftupperarm|lupperarm|upperarml)$/,
  leftLowerArm: /^(leftforearm|leftlowerarm|lforearm|lowerarml|forearml)$/,
  rightUpperArm: /^(rightarm|rightupperarm|rupperarm|upperarmr)$/,
  rightLowerArm: /^(rightforearm|rightlowerarm|rforearm|lowerarmr|forearmr)$/,
};

export type FindJoint = (name: keyof typeof JOINTS) => Object3D | undefined;

// In degrees, at the ends of a pose's range.
const HEAD_TURN = { yaw: 13, pitch: 8 };
const EYE_TURN = { yaw: 16, pitch: 10 };
const NECK_SHARE = 0.4;

export function jointsByName(root: Object3D): FindJoint {
  const nodes: Object3D[] = [];
  // A skinned mesh may be named Head too, but only bones move it.
  root.traverse((node) => node.type !== 'SkinnedMesh' && nodes.push(node));
  const bones = nodes.filter(({ type }) => type === 'Bone');
  const plain = (name: string) => name.toLowerCase().replace(/^(mixamorig\d*|bip01)|[^a-z0-9]/g, '');
  return (joint) => (bones.length > 0 ? bones : nodes).find(({ name }) => JOINTS[joint].test(plain(name)));
}

/** Most models stand with their arms held out. */
export function lowerArms(find: FindJoint): void {
  for (const side of ['left', 'right'] as const) {
    const [shoulder, elbow] = [find(`${side}UpperArm`), find(`${side}LowerArm`)];
    if (!shoulder || !elbow) continue;
    const arm = elbow.getWorldPosition(new Vector3()).sub(shoulder.getWorldPosition(new Vector3()));
    const hanging = new Vector3(0.25 * Math.sign(arm.x), -1, 0).normalize();
    turner(shoulder)(new Quaternion().setFromUnitVectors(arm.normalize(), hanging));
  }
}

/** Where the eyes point within the head, in degrees right and down. They stay on the person as it turns. */
export function eyeAngles({ gazeX, gazeY, yaw, pitch }: Pose): { yaw: number; pitch: number } {
  return {
    yaw: EYE_TURN.yaw * gazeX - HEAD_TURN.yaw * yaw,
    pitch: EYE_TURN.pitch * gazeY - HEAD_TURN.pitch * pitch,
  };
}

/** Moves whichever joints the model has. */
export function poser(find: FindJoint): (pose: Pose) => void {
  const [chest, neck, head] = [turner(find('chest')), turner(find('neck')), turner(find('head'))];
  const eyes = [turner(find('leftEye')), turner(find('rightEye'))];
  return (pose) => {
    const turn = (share: number) =>
      rotation(
        share * HEAD_TURN.pitch * pose.pitch,
        share * HEAD_TURN.yaw * pose.yaw,
        -0.7 * share * pose.roll,
      );
    chest(rotation(-0.7 * pose.breath, 0, 0));
    neck(turn(NECK_SHARE));
    head(turn(1 - NECK_SHARE));
    const { yaw, pitch } = eyeAngles(pose);
    for (const eye of eyes) eye(rotation(pitch, yaw, 0));
  };
}

/** Turns a joint from where it is now, about the viewer's axes, since every exporter gives bones its own. */
function turner(joint: Object3D | undefined): (turn: Quaternion) => void {
  if (!joint) return () => {};
  const rest = joint.quaternion.clone();
  const world = joint.getWorldQuaternion(new Quaternion());
  const fromWorld = world.clone().invert();
  return (turn) => void joint.quaternion.copy(rest).multiply(fromWorld).multiply(turn).multiply(world);
}

function rotation(x: number, y: number, z: number): Quaternion {
  const radians = MathUtils.degToRad;
  return new Quaternion().setFromEuler(new Euler(radians(x), radians(y), radians(z), 'YXZ'));
}
