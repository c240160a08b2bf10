import { Landmarks, PORTRAIT, spot } from '../../../src/protocol/landmarks.ts';
import { showInArch } from '../arch.ts';
import type { Pose, Rig } from '../pose.ts';
import { photoEye } from './eye.ts';
import { photoMouth } from './mouth.ts';
import type { Patch } from './patch.ts';

/** The picture overlaps its frame, so that no edge shows as it sways. */
const OVERSCAN = 1.05;

/** Shows a talking photo in `host`, a positioned element 8 wide to 9 high. It needs no graphics card. */
export async function loadPhotoRig(host: HTMLElement, jpeg: Blob, stored: unknown): Promise<Rig> {
  const landmarks = Landmarks.parse(stored);
  const bitmap = await createImageBitmap(jpeg);
  const { width, height } = PORTRAIT;
  const body = layer(bitmap, height);
  const photo = body.getImageData(0, 0, width, height);

  const mouth = photoMouth(photo, landmarks);
  const eyes = [photoEye(photo, landmarks, 'left'), photoEye(photo, landmarks, 'right')];
  const neck = mouth.bottom;
  const head = layer(bitmap, neck);
  head.canvas.style.transformOrigin = 'bottom';

  const picture = document.createElement('div');
  Object.assign(picture.style, { position: 'absolute', inset: '0', willChange: 'transform' });
  picture.append(body.canvas, head.canvas);
  showInArch(host, picture, spot(landmarks, 'chin')[1] / height);

  const put = ({ image, left, top }: Patch) => head.putImageData(image, left, top);
  const drawEyes = whenChanged(
    (pose) => [pose.blink, pose.gazeX, pose.gazeY, pose.browLeft, pose.browRight],
    (pose) => eyes.map((eye) => put(eye(pose))),
  );
  const drawMouth = whenChanged(
    (pose) => [...Object.values({ ...pose.mouth, smile: 0 }), ...Object.values(pose.visemes)],
    (pose) => put(mouth.draw(pose)),
  );
  return {
    draw(pose) {
      drawMouth(pose);
      drawEyes(pose);
      // A photo has no far side to turn to. The head leans and nods from the neck, which tears nothing.
      const lean = 0.22 * (pose.roll + 2.5) + 1.1 * pose.yaw;
      head.canvas.style.transform = `skewX(${(-lean).toFixed(2)}deg) scaleY(${(1 - 0.016 * pose.pitch).toFixed(4)})`;
      picture.style.transform = `scale(${OVERSCAN}) translateY(${(-0.25 * pose.breath).toFixed(3)}%)`;
    },
  };
}

/** The picture from its top down to `rows`. */
function layer(bitmap: ImageBitmap, rows: number): CanvasRenderingContext2D {
  const canvas = Object.assign(document.createElement('canvas'), { width: PORTRAIT.width, height: rows });
  Object.assign(canvas.style, {
    position: 'absolute',
    width: '100%',
    height: `${(100 * rows) / PORTRAIT.height}%`,
  });
  const context = canvas.getContext('2d');
  if (!context) throw new Error('This browser cannot draw on a canvas.');
  context.drawImage(bitmap, 0, 0);
  return context;
}

function whenChanged(inputs: (pose: Pose) => number[], draw: (pose: Pose) => void): (pose: Pose) => void {
  let drawn = '';
  return (pose) => {
    const key = inputs(pose)
      .map((value) => Math.round(100 * value))
      .join();
    if (key !== drawn) draw(pose);
    drawn = key;
  };
}
