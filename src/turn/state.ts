import type { Ms } from '../base/clock.ts';

/** The person's speech, from its first sound until it is committed or dropped. */
export interface Utterance {
  since: Ms;
  /** Whether the presenter could be heard when it began. */
  overlaps: boolean;
  /** Whether it has gone on too long to be a cough or an "mm-hm". */
  sustained: boolean;
  /** The question that was open when it began. Speech cannot answer one that came later. */
  question: string | undefined;
  /** Set while the person is silent. */
  pause?: Pause;
}

export interface Pause {
  at: Ms;
  /** Set once recognised. Empty `text` means that it was not meant as a turn. */
  heard?: { text: string; at: Ms; endsAt: Ms };
}

export interface TurnState {
  utterance: Utterance | undefined;
  /** The model's reply. A draft runs ahead of the commit and may not speak, log or call. */
  reply: { id: number; draft: boolean } | undefined;
  /** Fixed lines being said, such as a question. They take their ids from the same count. */
  asides: readonly number[];
  lastReply: number;
  audible: boolean;
  question: string | undefined;
  /** Calls under way, each with the reply that made it. They run on whoever has the floor. */
  jobs: readonly { call: string; reply: number }[];
  /** A result came after its reply had ended, and has yet to be told. */
  untold: boolean;
}

export function initialState(lastReply = 0): TurnState {
  return {
    utterance: undefined,
    reply: undefined,
    asides: [],
    lastReply,
    audible: false,
    question: undefined,
    jobs: [],
    untold: false,
  };
}

export type Input =
  | { type: 'typed'; text: string }
  | { type: 'stop_pressed' }
  | { type: 'voice_started' }
  | { type: 'voice_paused'; at: Ms }
  /** All of the utterance so far. `overheard` is what the presenter said during it. */
  | { type: 'transcribed'; text: string; overheard: string }
  | { type: 'audible'; audible: boolean }
  | { type: 'say'; text: string }
  /** A reply or an aside has been played to its end. */
  | { type: 'finished'; reply: number }
  | { type: 'job_started'; call: string; reply: number }
  | { type: 'job_settled'; call: string }
  | { type: 'question_changed'; question: string | undefined }
  /** The time from `wakeAt` has come. */
  | { type: 'woken' };

/** Why a reply starts. Times are kept so that each stage's wait can be measured. */
export type Cause =
  | { type: 'text'; text: string; at: Ms }
  | { type: 'speech'; text: string; at: Ms; transcribedAt: Ms }
  | { type: 'results'; at: Ms };

export type Effect =
  | { type: 'draft'; reply: number; cause: Cause }
  | { type: 'commit'; reply: number }
  | { type: 'speak'; reply: number; text: string }
  | { type: 'abort'; reply: number }
  | { type: 'answer'; text: string }
  | { type: 'withdraw_question' }
  /** The utterance is over, so the listener starts afresh. */
  | { type: 'forget_audio' };
