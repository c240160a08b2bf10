import type { Face } from '../../src/protocol/faces.ts';
import type { PresenterId } from '../../src/protocol/presenters.ts';
import type { Rig } from './pose.ts';
import { loadSvgRig } from './svg-rig.ts';

/** Draws the face into `figure`. An imported face's files are beneath `link`. */
export function loadRig(figure: HTMLElement, face: Face, _link: string, signal: AbortSignal): Promise<Rig> {
  return loadSvgRig(figure, face.id as PresenterId, signal);
}
