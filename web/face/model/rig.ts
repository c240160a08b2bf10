import { WebGLRenderer } from 'three';
import type { Pose, Rig } from '../pose.ts';
import { frame, VIEW } from './framing.ts';
import type { Graphics } from './graphics.ts';
import { loadPuppet } from './puppet.ts';
import { modelQuality } from './quality.ts';
import { Studio } from './studio.ts';

const MAX_PIXEL_RATIO = 2;

interface Setting {
  graphics: Graphics;
  clothes: string | undefined;
  /** Aborting it frees the graphics card. */
  signal: AbortSignal;
  /** Called when the model can be drawn no longer. */
  giveUp(reason: string): void;
}

/** Shows a GLB or VRM model in `host`, a positioned element 8 wide to 9 high. */
export async function loadModelRig(host: HTMLElement, file: ArrayBuffer, setting: Setting): Promise<Rig> {
  const { graphics, clothes, signal, giveUp } = setting;
  const { canvas, context, hasGpu } = graphics;
  const puppet = await loadPuppet(file);
  signal.throwIfAborted();
  const camera = frame(puppet);
  const renderer = new WebGLRenderer({ canvas, context, alpha: true });
  const studio = new Studio(renderer, puppet.root);
  const quality = modelQuality(hasGpu);
  if (clothes) studio.dress(clothes);
  if (quality.level.flat) studio.flatten();
  else studio.reflect();

  const overhang = (100 * (VIEW.width - 800)) / 2 / 800;
  Object.assign(canvas.style, {
    position: 'absolute',
    left: `${-overhang}%`,
    width: `${100 + 2 * overhang}%`,
    maxWidth: 'none',
    height: '100%',
  });
  host.replaceChildren(canvas);

  let shown: Pose | undefined;
  const draw = (pose: Pose) => {
    puppet.take((shown = pose));
    renderer.render(studio.scene, camera);
  };
  const resize = () => {
    const ratio = quality.level.sharpness * Math.min(devicePixelRatio, hasGpu ? MAX_PIXEL_RATIO : 1);
    const height = Math.max(1, Math.round(host.clientHeight * ratio));
    renderer.setSize(Math.round(height * camera.aspect), height, false);
    // A change of size wipes the canvas.
    if (shown) draw(shown);
  };
  resize();
  const resizing = new ResizeObserver(resize);
  resizing.observe(host);
  canvas.addEventListener('webglcontextlost', () => giveUp('The browser took WebGL away.'), { signal });
  signal.addEventListener('abort', () => {
    resizing.disconnect();
    renderer.dispose();
  });

  return {
    draw,
    get fluid() {
      return quality.isBest;
    },
    paced(framesPerSecond) {
      const verdict = quality.judge(framesPerSecond);
      if (verdict === 'give up') giveUp('This device draws the model too slowly.');
      if (verdict !== 'lower') return;
      if (quality.level.flat) studio.flatten();
      resize();
    },
  };
}
