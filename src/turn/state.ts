import type { Ms } from '../base/clock.ts';
import type { Doubt, Heard } from './transcripts.ts';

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
  /** How much of it the microphone has delivered. */
  silence: Ms;
  /** Set once recognised. Empty `text` means that it was not meant as a turn. */
  heard?: { text: string; doubt: Doubt; at: Ms };
  /** The microphone has closed, so there is nothing to wait for but the words. */
  isFinal?: boolean;
}

export interface TurnState {
  utterance: Utterance | undefined;
  /** The model's reply. `draft` is the words that it ran ahead on; until the commit it may not speak, log or call. */
  reply: { id: number; draft?: string } | undefined;
  /** Fixed lines being said, such as a question. They take their ids from the same count. */
  asides: readonly number[];
  lastReply: number;
  audible: boolean;
  question: string | undefined;
  /** Calls under way, each with the reply that made it. They run on whoever has the floor. */
  jobs: readonly { call: string; reply: number }[];
  /** There is news, such as a result that came after its reply had ended, that has yet to be told. */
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
  /** A streaming recogniser has settled on these words, though the speaker may not have stopped. */
  | { type: 'words_settled'; heard: Heard }
  /** All of the utterance, up to the present pause. */
  | { type: 'transcribed'; heard: Heard }
  | { type: 'silence_heard'; length: Ms }
  /** The person has closed the microphone. */
  | { type: 'voice_ended' }
  /** The sound has stopped coming, though the person may not have finished. */
  | { type: 'voice_lost' }
  | { type: 'audible'; audible: boolean }
  | { type: 'say'; text: string; givesWay?: boolean }
  /** A reply or an aside has been played to its end. */
  | { type: 'finished'; reply: number }
  | { type: 'job_started'; call: string; reply: number }
  | { type: 'job_settled'; call: string; cancelled?: boolean }
  | { type: 'noted'; urgent: boolean }
  | { type: 'question_changed'; question: string | undefined }
  /** The time from `wakeAt` has come. */
  | { type: 'woken' };

/** Why a reply starts. Times are kept so that each stage's wait can be measured. */
export type Cause =
  | { type: 'text'; text: string; at: Ms }
  | { type: 'speech'; text: string; at: Ms; transcribedAt: Ms }
  | { type: 'news'; at: Ms };

export type Effect =
  /** Without `text`, the reply is to news. */
  | { type: 'draft'; reply: number; text?: string }
  | { type: 'commit'; reply: number; cause: Cause }
  | { type: 'speak'; reply: number; text: string; givesWay?: boolean }
  | { type: 'abort'; reply: number }
  | { type: 'answer'; text: string }
  | { type: 'withdraw_question' }
  /** The utterance is over, so the listener starts afresh. */
  | { type: 'forget_audio'; wasTurn: boolean };
