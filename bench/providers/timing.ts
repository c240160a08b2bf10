import type { Ms } from '../base/time.ts';

export const RECOGNITION: Ms = 100;
export const FIRST_TOKEN: Ms = 300;
export const NEXT_TOKEN: Ms = 1000 / 60;
export const VOICE: Ms = 100;
export const TOOL_CALL: Ms = 800;

/** These follow the tool's name, one token at a time. */
export const ARGUMENT_TOKENS = ['{"', 'topic', '":"', 'visit', '"}'];

/** The providers' part of the wait for an answer. */
export const PLAIN_TURN: Ms = RECOGNITION + FIRST_TOKEN + VOICE;
export const TOOL_TURN: Ms = PLAIN_TURN + ARGUMENT_TOKENS.length * NEXT_TOKEN + TOOL_CALL + FIRST_TOKEN;

/**
 * The first part of a model's or a tool's address. In `plain` the model answers at once; in `tool` it
 * first calls the tool; `instant` is `tool` with no delay anywhere.
 */
export type Scenario = 'plain' | 'tool' | 'instant';
