import { clamp } from './pose.ts';

/** A picture fills the innermost arch behind the presenters: 604 by 852 of their 800 by 900 units. */
const ARCH = { inset: '5.333% 12.25% 0', borderRadius: '50% 50% 0 0 / 35.45% 35.45% 0 0' };
/** A low stage shows this share of the arch. A close-up is shrunk to keep its chin there, but not off the floor. */
const ALWAYS_SEEN = 0.72;
const LEAST_SCALE = 0.86;

/** `host` is a positioned element 8 wide to 9 high. `chin` is how far down the picture that lies, from 0 to 1. */
export function showInArch(host: HTMLElement, picture: HTMLElement, chin = 0): void {
  const frame = document.createElement('div');
  Object.assign(frame.style, { position: 'absolute', overflow: 'hidden', transformOrigin: 'top', ...ARCH });
  frame.style.scale = String(Math.max(LEAST_SCALE, clamp(ALWAYS_SEEN / chin)));
  frame.append(picture);
  host.replaceChildren(frame);
}
