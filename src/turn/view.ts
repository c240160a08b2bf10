import type { Phase, Playback } from '../protocol/events.ts';
import type { TurnState } from './state.ts';

export interface TurnView {
  phase: Phase;
  playback: Playback;
  /** The words recognised so far in a turn that is not over. */
  hearing: string | undefined;
}

/** What a client shows and plays. Being derived, a ducked voice cannot be left ducked. */
export function view(state: TurnState): TurnView {
  const { utterance } = state;
  const hearing = utterance ? utterance.pause?.heard?.text : '';
  if (!utterance || hearing === '') return { phase: presenterPhase(state), playback: 'normal', hearing };
  const unsure = utterance.overlaps && !utterance.sustained && hearing === undefined && !state.reply?.draft;
  return unsure
    ? { phase: presenterPhase(state), playback: 'ducked', hearing }
    : { phase: 'listening', playback: 'held', hearing };
}

/** What the person must give before anything more can happen, if that is how things stand. */
export function awaited(state: TurnState): 'turn' | 'answer' | undefined {
  const { utterance, reply, asides, question, jobs } = state;
  if (utterance || asides.length > 0) return undefined;
  if (question !== undefined) return 'answer';
  return reply || jobs.length > 0 ? undefined : 'turn';
}

function presenterPhase({ audible, question, reply }: TurnState): Phase {
  if (audible) return 'speaking';
  if (question !== undefined) return 'asking';
  return reply ? 'thinking' : 'idle';
}
