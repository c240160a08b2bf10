import type { Agent } from '../config/agent.ts';
import type { Preview } from '../protocol/events.ts';
import type { Face } from '../protocol/faces.ts';

/** What a new visitor is first told of an agent. */
export function helloFor({ colours, look, suggestions, terms }: Agent, face: Face): Preview['hello'] {
  return {
    type: 'hello',
    role: 'visitor',
    replayTo: 0,
    face: { ...face, colours },
    look,
    suggestions,
    terms,
  };
}
