import { Landmarks, PORTRAIT, spot } from '../../../src/protocol/landmarks.ts';
import { clamp, type Pose, type Rig } from '../pose.ts';
import { photoEye } from './eye.ts';
import { photoMouth } from './mouth.ts';
import type { Patch } from './patch.ts';

/** The photo fills the innermost arch behind the presenters: 604 by 852 of their 800 by 900 units. */
const ARCH = { inset: '5.333% 12.25% 0', borderRadius: '50% 50% 0 0 / 35.45% 35.45% 0 0' };
/** A low stage shows this share of the arch. A close-up is shrunk to keep its chin there, but not off the floor. */
const ALWAYS_SEEN = 0.72;
const LEAST_SCALE = 0.86;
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

  const [frame, picture] = [document.createElement('div'), document.createElement('div')];
  Object.assign(frame.style, { position: 'absolute', overflow: 'hidden', ...ARCH });
  frame.style.transformOrigin = 'top';
  frame.style.scale = String(
    Math.max(LEAST_SCALE, clamp((ALWAYS_SEEN * height) / spot(landmarks, 'chin')[1])),
  );
  Object.assign(picture.style, { position: 'absolute', inset: '0', willChange: 'transform' });
  picture.append(body.canvas, head.canvas);
  frame.append(picture);
  host.replaceChildren(frame);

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
