import type { Phase, Playback, ServerEvent } from '../../src/protocol/events.ts';
import type { FormState, Question } from '../../src/protocol/questions.ts';
import type { Position } from '../audio/player.ts';
import { type Caption, cutCaption, type Phrase, voicedCaption, writtenCaption } from './caption.ts';
import type { ConnectionStatus } from './connection.ts';
import { type Shown, toShown, withShown } from './shown.ts';
import { type Entry, findCall, isFromApp, isOnStage, record } from './transcript.ts';

const MAX_PHRASES = 500;
const MAX_NOTICES = 3;

export interface OpenQuestion {
  id: string;
  call: string;
  question: Question;
  /** Why the last answer was not accepted. */
  problem?: string;
  /** A form as it stands, once anything has been entered. */
  form?: FormState;
}

export interface Notice {
  level: 'warning' | 'error';
  message: string;
}

/** Everything that a page needs to draw a conversation. It is replaced, never changed. */
export interface View {
  connection: ConnectionStatus;
  endReason?: Extract<ServerEvent, { type: 'ended' }>['reason'];
  /** Absent until the server has said hello. */
  session?: Omit<Extract<ServerEvent, { type: 'hello' }>, 'type'>;
  phase: Phase;
  playback: Playback;
  microphone: 'off' | 'opening' | 'on';
  /** Hands-free, or push-to-talk with its button down or up. */
  talk: 'free' | 'held' | 'released';
  /** A result is making a sound, which an open microphone would take for speech. */
  mediaSounding: boolean;
  muted: boolean;
  /** The page is out of sight. */
  away: boolean;
  /** While the idle warning stands: how many ms were left when it came. */
  idleEndsIn: number | null;
  transcript: Entry[];
  /** The last reply that has ended. */
  endedReply: number;
  /** The latest results, and any apps that are still open. */
  shown: Shown[];
  /** The user has spoken since, so the next result replaces these, rather than joining them. */
  shownIsOld: boolean;
  /** The first is the one being asked. */
  questions: OpenQuestion[];
  /** What has been typed and not yet sent. */
  draft: string;
  /** Typed turns that have not reached the server. */
  waiting: string[];
  /** The words of a turn that is not over. */
  hearing: string;
  caption?: Caption;
  phrases: Phrase[];
  notices: Notice[];
}

/** What the server sends, and what happens on this side. */
export type Happening =
  | ServerEvent
  | { type: 'several'; events: ServerEvent[] }
  | { type: 'connection'; status: ConnectionStatus }
  | ({ type: 'position' } & Position)
  | { type: 'silenced' | 'terms_accepted' }
  | { type: 'draft'; text: string }
  | { type: 'waiting'; texts: string[] }
  | { type: 'typed'; text: string }
  | { type: 'microphone'; state: View['microphone'] }
  | { type: 'talk'; talk: View['talk'] }
  | { type: 'media'; sounding: boolean }
  | { type: 'away'; away: boolean }
  | { type: 'mute'; muted: boolean }
  | { type: 'show' | 'hide'; call: string }
  | { type: 'dismiss'; message: string };

export const EMPTY_VIEW: View = {
  connection: 'connecting',
  phase: 'idle',
  playback: 'normal',
  microphone: 'off',
  talk: 'free',
  mediaSounding: false,
  muted: false,
  away: false,
  idleEndsIn: null,
  transcript: [],
  endedReply: 0,
  shown: [],
  shownIsOld: false,
  questions: [],
  draft: '',
  waiting: [],
  hearing: '',
  phrases: [],
  notices: [],
};

const AT_REST = { phase: 'idle', playback: 'normal', hearing: '', idleEndsIn: null } as const;

/** Pure. Returns the same view if nothing has changed. */
export function fold(view: View, happening: Happening): View {
  if (happening.type === 'several') return foldEvents(view, happening.events);
  if ('seq' in happening || happening.type === 'progress') return foldEvents(view, [happening]);
  const change = changeFor(view, happening);
  return change ? { ...view, ...change } : view;
}

/** The view and its transcript are copied once, however many events there are. */
function foldEvents(view: View, events: ServerEvent[]): View {
  const next = { ...view, transcript: [...view.transcript] };
  let isRecorded = false;
  let isChanged = false;
  for (const event of events) {
    isRecorded = record(next.transcript, event) || isRecorded;
    const change = changeFor(next, event);
    isChanged ||= change !== undefined;
    Object.assign(next, change);
  }
  if (isRecorded) return next;
  return isChanged ? { ...next, transcript: view.transcript } : view;
}

/** Whether the client has stopped trying to connect. */
export function isClosed({ connection }: View): boolean {
  return connection === 'ended' || connection === 'replaced' || connection === 'violation';
}

/** Whether what the microphone picks up goes to the server. */
export function isListening({ microphone, talk, mediaSounding }: View): boolean {
  return microphone === 'on' && talk !== 'released' && !mediaSounding;
}

/** A turn is sent once it is stored, so the first phrase of its answer can arrive before it. */
function isAheadOfLog({ caption, transcript }: View): boolean {
  if (caption?.speaker !== 'presenter') return false;
  return transcript.findLast((entry) => entry.kind === 'reply')?.reply !== caption.reply;
}

function changeFor(view: View, event: Happening): Partial<View> | undefined {
  const isReplay = 'seq' in event && event.seq <= (view.session?.replayTo ?? 0);
  switch (event.type) {
    case 'hello': {
      const { type: _, ...session } = event;
      return { session, phrases: [] };
    }
    case 'connection':
      return { connection: event.status, ...(event.status !== 'open' && AT_REST) };
    case 'ended':
      return { connection: 'ended', endReason: event.reason, questions: [], ...AT_REST };
    case 'state': {
      const { phase, playback } = event;
      // A line that is never logged would otherwise stay after its question, or pass for the next reply.
      const isNextTurn = phase === 'thinking' && view.phase !== 'thinking' && view.phase !== 'speaking';
      const isStale = isNextTurn || (view.phase === 'asking' && phase === 'idle');
      return {
        phase,
        playback,
        ...(isStale && view.caption?.speaker === 'presenter' && { caption: undefined }),
      };
    }
    case 'microphone':
      return { microphone: event.state };
    case 'talk':
      return { talk: event.talk };
    case 'media':
      return event.sounding === view.mediaSounding ? undefined : { mediaSounding: event.sounding };
    case 'idle':
      return { idleEndsIn: event.endsIn };
    case 'away':
      return { away: event.away };
    case 'mute':
      return { muted: event.muted };

    case 'terms_accepted':
      return view.session && { session: { ...view.session, terms: undefined } };
    case 'draft':
      return { draft: event.text };
    case 'waiting':
      return event.texts.length + view.waiting.length > 0 ? { waiting: event.texts } : undefined;
    case 'hearing':
      return { hearing: event.text };
    case 'typed':
      return { caption: { speaker: 'user', text: event.text } };
    case 'user': {
      const caption = isAheadOfLog(view) ? view.caption : ({ speaker: 'user', text: event.text } as const);
      return { caption, hearing: '', shownIsOld: true };
    }
    case 'phrase': {
      const { type: _, ...phrase } = event;
      const phrases = [...view.phrases, phrase].slice(-MAX_PHRASES);
      return {
        phrases,
        caption: event.voiced && !view.muted ? view.caption : writtenCaption(phrases, event.reply),
      };
    }
    case 'position': {
      const caption = voicedCaption(view.phrases, event, view.caption);
      return caption === view.caption ? undefined : { caption };
    }
    case 'silenced': {
      // What was still to be voiced counts as read, so it must be there to read.
      const reply = view.phase === 'speaking' ? view.phrases.at(-1)?.reply : undefined;
      return reply === undefined ? undefined : { caption: writtenCaption(view.phrases, reply) };
    }
    case 'hush':
      return { caption: cutCaption(view.caption, event.reply) };
    case 'reply_end': {
      const endedReply = event.reply;
      // The transcript tells a visitor of the failure, and their notice of it says no more than that.
      if (event.outcome === 'failed' && !isReplay && view.session?.role === 'visitor')
        return { endedReply, notices: view.notices.filter(({ level }) => level !== 'error') };
      // Phrases are never replayed, so a returning page captions the last thing written.
      const last = isReplay ? view.transcript.findLast((entry) => entry.kind === 'reply') : undefined;
      if (last?.reply !== endedReply) return { endedReply };
      const caption = writtenCaption([{ ...last, phrase: 0, voiced: false }], endedReply);
      return { endedReply, caption: { ...caption, markdown: true } };
    }

    case 'tool_result': {
      // An app shows the results of its own calls, which must not push it off the screen.
      if (!event.displays.some(isOnStage) || isFromApp(view.transcript, event.call)) return undefined;
      const next = toShown(event.call, event.displays, !isReplay);
      return { shown: withShown(view.shown, next, view.shownIsOld), shownIsOld: false };
    }
    // The page that closed or opened the app has done so already.
    case 'app':
      return isReplay
        ? changeFor(view, { type: event.isOpen ? 'show' : 'hide', call: event.call })
        : undefined;
    case 'show': {
      const displays = findCall(view.transcript, event.call)?.result?.displays ?? [];
      return { shown: withShown(view.shown, toShown(event.call, displays, false), true), shownIsOld: true };
    }
    case 'hide':
      return { shown: view.shown.filter(({ call }) => call !== event.call) };

    case 'question':
      return { questions: [...view.questions, { id: event.id, call: event.call, question: event.question }] };
    case 'question_closed':
      return { questions: view.questions.filter(({ id }) => id !== event.id) };
    case 'unanswered':
      return {
        questions: view.questions.map((open) =>
          open.id === event.id ? { ...open, problem: event.message } : open,
        ),
      };
    case 'form':
      return {
        questions: view.questions.map((open) =>
          open.id === event.id ? { ...open, form: event.state, problem: undefined } : open,
        ),
      };

    case 'notice': {
      const others = view.notices.filter(({ message }) => message !== event.message);
      return { notices: [...others, { level: event.level, message: event.message }].slice(-MAX_NOTICES) };
    }
    case 'dismiss':
      return { notices: view.notices.filter(({ message }) => message !== event.message) };
    default:
      return undefined;
  }
}
