import type { PresenterId } from '../../src/protocol/presenters.ts';
import { type Cloth, dressed } from './clothes.ts';
import { fetchFile } from './fetch-file.ts';
import type { Pose, Rig } from './pose.ts';
import amara from './presenters/amara.svg';
import leo from './presenters/leo.svg';
import maya from './presenters/maya.svg';
import { eyeParts } from './svg-eyes.ts';
import { JAW_DROP, mouthParts } from './svg-mouth.ts';
import { type Build, rounded } from './svg-parts.ts';

const ART: Record<PresenterId, Build & { url: string }> = {
  maya: { url: maya, mouthHalfWidth: 50, upperLip: 13, lowerLip: 19, eyeHeight: 1, longLashes: true },
  leo: { url: leo, mouthHalfWidth: 54, upperLip: 10.5, lowerLip: 15, eyeHeight: 0.95, longLashes: false },
  amara: { url: amara, mouthHalfWidth: 53, upperLip: 17, lowerLip: 22, eyeHeight: 1.04, longLashes: true },
};

const CLOTHS: Record<PresenterId, Cloth> = {
  maya: ['#1F6460', '#11403F', '#37837B'],
  leo: ['#2F4661', '#1B2B40', '#48648A'],
  amara: ['#D6952F', '#9C5F17', '#EDB654'],
};

// In the drawing's units, with x measured from its centre.
const WIDTH = 800;
const HEIGHT = 900;
const NECK_PIVOT = 540;
const JAW_HINGE = 410;
const CHIN = 567;
/** Room around a layer for strokes and moving parts. Those that follow the jaw need more. */
const MARGIN = { jaw: 36, other: 10 };
/**
 * Moving the layers is the dearest part of a frame, so they wait until they are this far behind:
 * further if they moved in the frame before, so that only a real turn of the head moves them in each.
 */
const SLACK = { still: 0.7, moving: 2 };

interface Layer {
  name: string;
  element: SVGSVGElement;
  depth: number;
  box: DOMRect;
}

const SVG = 'http://www.w3.org/2000/svg';

let drawings = 0;

/** Fetches a presenter and puts it in `host`, a positioned element 8 wide to 9 high. */
export async function loadSvgRig(
  host: HTMLElement,
  presenter: PresenterId,
  clothes: string | undefined,
  signal: AbortSignal,
): Promise<Rig> {
  const art = ART[presenter];
  const drawn = await (await fetchFile(art.url, signal)).text();
  // Ids are shared by the whole page, which may hold two presenters.
  const prefix = `face${++drawings}-`;
  const source = (clothes ? dressed(drawn, CLOTHS[presenter], clothes) : drawn).replace(
    / id="|url\(#/g,
    `$&${prefix}`,
  );
  const drawing = new DOMParser().parseFromString(source, 'image/svg+xml').documentElement;
  host.replaceChildren(drawing);
  const layers = [...drawing.querySelectorAll<SVGGElement>('[data-depth]')]
    .map((group) => ({ group, bounds: group.getBBox() }))
    .flatMap(({ group, bounds }) => {
      const name = group.id.slice(prefix.length);
      const layer = lift(
        group,
        name,
        grown(bounds, name === 'mouth' || name === 'cheeks' ? MARGIN.jaw : MARGIN.other),
      );
      return name === 'face' ? [layer, jawOf(layer, group.id)] : layer;
    });
  host.append(...layers.map(({ element }) => element));
  // What is left is the gradients and clips, which stop working under `display: none`.
  Object.assign(drawing.style, { position: 'absolute', width: '0', height: '0' });

  const parts = new Map<string | undefined, SVGElement[]>();
  for (const element of host.querySelectorAll<SVGElement>('[data-part]')) {
    parts.set(element.dataset.part, [...(parts.get(element.dataset.part) ?? []), element]);
  }

  let placed: Pose | undefined;
  let moving = false;
  return {
    draw(pose) {
      if (!placed || travel(placed, pose) > (moving ? SLACK.moving : SLACK.still)) placed = pose;
      moving = placed === pose;
      for (const layer of layers) layer.element.style.transform = placement(layer, placed, pose.mouth.open);
      const changes = { ...mouthParts(pose.mouth, art), ...eyeParts(pose, art) };
      for (const [part, attributes] of Object.entries(changes)) {
        for (const element of parts.get(part) ?? []) update(element, attributes);
      }
    },
  };
}

/**
 * Moves a group to a picture of its own, cropped to fit. The browser then paints hair and clothes
 * once and only slides them about, and a moving mouth repaints nothing but itself.
 */
function lift(group: SVGElement, name: string, box: DOMRect): Layer {
  const element = document.createElementNS(SVG, 'svg');
  update(element, {
    viewBox: `${box.x} ${box.y} ${box.width} ${box.height}`,
    'stroke-linecap': 'round',
    'stroke-linejoin': 'round',
    'aria-hidden': 'true',
  });
  Object.assign(element.style, {
    position: 'absolute',
    left: percent(box.x + WIDTH / 2, WIDTH),
    top: percent(box.y, HEIGHT),
    width: percent(box.width, WIDTH),
    height: percent(box.height, HEIGHT),
    transformOrigin: `${percent(-box.x, box.width)} ${percent(NECK_PIVOT - box.y, box.height)}`,
    willChange: 'transform',
  });
  element.append(group);
  return { name, element, depth: Number(group.dataset.depth), box };
}

/** A second picture of the lower face. It drops by being stretched, which needs no repaint either. */
function jawOf({ box, depth }: Layer, faceId: string): Layer {
  const copy = document.createElementNS(SVG, 'use');
  update(copy, { href: `#${faceId}`, 'data-depth': depth });
  return lift(copy, 'jaw', new DOMRect(box.x, JAW_HINGE, box.width, box.bottom - JAW_HINGE));
}

function grown({ x, y, width, height }: DOMRect, margin: number): DOMRect {
  return new DOMRect(x - margin, y - margin, width + 2 * margin, height + 2 * margin);
}

/** About how far the fastest part of the figure moves between two poses. */
function travel(from: Pose, to: Pose): number {
  return Math.hypot(
    22 * (to.yaw - from.yaw),
    12 * (to.pitch - from.pitch),
    6 * (to.roll - from.roll),
    3 * (to.breath - from.breath),
  );
}

function placement({ name, depth, box }: Layer, pose: Pose, mouthOpen: number): string {
  const shift = (x: number, y: number) => `translate(${percent(x, box.width)}, ${percent(y, box.height)})`;
  const turn = shift(22 * pose.yaw * depth, 12 * pose.pitch * depth);
  if (name === 'body' || name === 'neck') return `${shift(0, -3 * pose.breath)} ${turn}`;
  const head = `${shift(0, -2 * pose.breath)} rotate(${pose.roll.toFixed(2)}deg) ${turn}`;
  if (name !== 'jaw') return head;
  const stretch = (JAW_DROP * mouthOpen) / (CHIN - JAW_HINGE);
  return `${head} ${shift(0, stretch * (NECK_PIVOT - JAW_HINGE))} scaleY(${(1 + stretch).toFixed(4)})`;
}

function update(element: Element, attributes: Record<string, string | number>): void {
  for (const [name, value] of Object.entries(attributes)) {
    const text = rounded(value);
    if (element.getAttribute(name) !== text) element.setAttribute(name, text);
  }
}

const percent = (part: number, whole: number) => `${((100 * part) / whole).toFixed(3)}%`;
