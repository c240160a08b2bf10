export interface Graphics {
  canvas: HTMLCanvasElement;
  context: WebGL2RenderingContext;
  /** False where the processor stands in for a graphics card. */
  hasGpu: boolean;
}

const EMULATORS = /swiftshader|llvmpipe|software|basic render/i;

/** Throws where there is no WebGL, before anything large has been fetched. Aborting frees the context. */
export function openGraphics(signal: AbortSignal): Graphics {
  const open = (antialias: boolean) => {
    const canvas = document.createElement('canvas');
    const context = canvas.getContext('webgl2', { antialias });
    if (!context) throw new Error('This browser has no WebGL 2.');
    const about = context.getExtension('WEBGL_debug_renderer_info');
    const hasGpu = !EMULATORS.test(context.getParameter(about?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER));
    return { canvas, context, hasGpu };
  };
  const close = ({ context }: Graphics) => context.getExtension('WEBGL_lose_context')?.loseContext();

  let graphics = open(true);
  if (!graphics.hasGpu) {
    // Smooth edges are dear without a graphics card, and only a new context can do without them.
    close(graphics);
    graphics = open(false);
  }
  signal.addEventListener('abort', () => close(graphics));
  return graphics;
}
