import { Box3, MathUtils, PerspectiveCamera, Vector3 } from 'three';
import { Driver } from '../driver.ts';
import { meshesOf, type Puppet } from './puppet.ts';

/** In the units of the illustrated presenters, whose place a model takes. Wider, to hold real shoulders. */
export const VIEW = { width: 1000, height: 900 };
const CROWN = 110;
const JAW = 505;
/** Degrees. A long lens flatters a face. */
const FIELD_OF_VIEW = 18;

/** A camera on the head and shoulders, whatever the model's size and whether or not it has bones. */
export function frame(puppet: Puppet): PerspectiveCamera {
  const jaw = findJaw(puppet);
  const crown = new Box3().setFromObject(puppet.root, true).max.y;
  const unit = (crown - jaw.y) / (JAW - CROWN);
  if (!(unit > 0)) throw new Error('The model’s mouth shapes move nothing.');

  const distance = (unit * VIEW.height) / 2 / Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2));
  const camera = new PerspectiveCamera(FIELD_OF_VIEW, VIEW.width / VIEW.height, distance / 2, distance * 2);
  const middle = jaw.clone().setY(jaw.y + unit * (JAW - VIEW.height / 2));
  // From the height of the eyes, so that they meet the viewer's.
  camera.position.set(middle.x, jaw.y + 0.4 * (crown - jaw.y), middle.z + distance);
  camera.lookAt(middle);
  return camera;
}

/** The middle of whatever moves when the mouth opens. */
function findJaw({ root, take }: Puppet): Vector3 {
  const rest = { ...new Driver().advance(0, { phase: 'idle', shapes: [], calm: true }), roll: 0 };
  const meshes = meshesOf(root).filter((mesh) => mesh.morphTargetInfluences);
  const vertices = (open: number) => {
    take({ ...rest, mouth: { ...rest.mouth, open }, visemes: { aa: open } });
    root.updateMatrixWorld(true);
    return meshes.flatMap((mesh) =>
      Array.from({ length: mesh.geometry.getAttribute('position').count }, (_, index) =>
        mesh.localToWorld(mesh.getVertexPosition(index, new Vector3())),
      ),
    );
  };
  const opened = vertices(1);
  const sum = new Vector3();
  let weights = 0;
  for (const [index, closed] of vertices(0).entries()) {
    const weight = closed.distanceToSquared(opened[index] ?? closed);
    sum.addScaledVector(closed, weight);
    weights += weight;
  }
  return sum.divideScalar(weights);
}
