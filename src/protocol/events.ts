import * as z from 'zod/mini';
import { Display } from './display.ts';
import { Face } from './faces.ts';
import { Look } from './look.ts';
import { PageCall } from './page.ts';
import { Answer, FormState, Question } from './questions.ts';

/** The WebSocket subprotocol. Connect to `LINK/socket?after=SEQ` with it. */
export const PROTOCOL = 'compere.v1';

/** Close codes after which a client must not reconnect. */
export const CLOSE = { ended: 4000, replaced: 4001, violation: 4002 } as const;

export const Role = z.enum(['operator', 'visitor']);
export type Role = z.infer<typeof Role>;

/** Each step in a person's taking over from the model. */
export const PersonChange = z.enum(['requested', 'joined', 'released', 'vanished', 'nobody_came']);
export type PersonChange = z.infer<typeof PersonChange>;

export const PersonState = z.enum(['waiting', 'present']);
export type PersonState = z.infer<typeof PersonState>;

export function personAfter(change: PersonChange): PersonState | undefined {
  return change === 'requested' ? 'waiting' : change === 'joined' ? 'present' : undefined;
}

export const EndReason = z.enum(['stopped', 'left', 'idle', 'limit', 'failed']);
export type EndReason = z.infer<typeof EndReason>;

export const EngineName = z.enum(['native', 'rlm']);
export type EngineName = z.infer<typeof EngineName>;

/** Of a call that did not succeed: the person did not allow it, or it may have taken effect all the same. */
export const Failure = z.enum(['denied', 'unknown']);
export type Failure = z.infer<typeof Failure>;

/** What the person should know about a reply. */
export const Annotation = z.object({
  /** The model ran out of steps, and answered from what it had. */
  unverified: z.optional(z.boolean()),
  /** The passages that it drew on. */
  sources: z.optional(
    z.array(z.object({ document: z.string(), place: z.optional(z.string()), excerpt: z.string() })),
  ),
});

export const Phase = z.enum(['idle', 'listening', 'thinking', 'speaking', 'asking']);
export type Phase = z.infer<typeof Phase>;

/** `ducked` plays quietly; `held` keeps its place and plays nothing. */
export const Playback = z.enum(['normal', 'ducked', 'held']);
export type Playback = z.infer<typeof Playback>;

const event = <Type extends string, Shape extends z.core.$ZodShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

const seq = z.int();
const reply = z.int();
const call = z.string();

/** Views of the log. `seq` rises, with gaps; a client that reconnects gets all after its last. */
export const LoggedEvent = z.discriminatedUnion('type', [
  event('user', { seq, text: z.string() }),
  /** A run of the reply as written, up to a tool call or the reply's end. */
  event('text', { seq, reply, text: z.string() }),
  event('reply_end', {
    seq,
    reply,
    outcome: z.enum(['complete', 'interrupted', 'failed']),
    /** After an interruption: how many characters of the reply's `text` runs were played. */
    heard: z.optional(z.int()),
  }),
  event('annotation', { seq, reply, ...Annotation.shape }),
  event('person', { seq, change: PersonChange }),
  event('person_text', { seq, text: z.string() }),
  event('engine', { seq, engine: EngineName }),
  event('tool_call', {
    seq,
    call,
    tool: z.string(),
    arguments: z.record(z.string(), z.unknown()),
    /** The call whose app asked, if one did. */
    app: z.optional(z.string()),
  }),
  event('tool_result', {
    seq,
    call,
    tool: z.string(),
    ok: z.boolean(),
    /** The cause for the operator, and a plain sentence for a visitor. */
    error: z.optional(z.string()),
    failure: z.optional(Failure),
    /** What the model's code printed, for the operator. Other tools' output is not sent. */
    printed: z.optional(z.string()),
    ms: z.number(),
    displays: z.array(Display),
  }),
  /** Several may be open. The oldest is the one being asked. */
  event('question', { seq, id: z.string(), call, question: Question }),
  /** Without an answer, it was withdrawn. */
  event('question_closed', { seq, id: z.string(), answer: z.optional(Answer) }),
  /** The app that this call showed was closed, or opened again. */
  event('app', { seq, call, isOpen: z.boolean() }),
  event('ended', { seq, reason: EndReason }),
]);
export type LoggedEvent = z.infer<typeof LoggedEvent>;

/** What only matters now. These are never replayed. */
export const LiveEvent = z.discriminatedUnion('type', [
  /** First on every connection. Audio queued from an earlier one is stale. */
  event('hello', {
    face: Face,
    look: z.optional(Look),
    role: Role,
    suggestions: z.array(z.string()),
    /** Logged events up to here are a replay: show them, but start no media for them. */
    replayTo: z.int(),
    /** Markdown. Until the visitor accepts it, nothing that they send is taken. */
    terms: z.optional(z.string()),
  }),
  event('state', { phase: Phase, playback: Playback }),
  /** The words recognised so far in a turn that is not over. Empty when they are withdrawn. */
  event('hearing', { text: z.string() }),
  /** A caption. If `voiced`, speech frames follow; show it when they play. Otherwise show it now. */
  event('phrase', { reply, phrase: z.int(), text: z.string(), voiced: z.boolean() }),
  /** Drop this reply's queued sound and mouth shapes. Other replies keep their places. */
  event('hush', { reply }),
  event('progress', {
    call,
    progress: z.number(),
    total: z.optional(z.number()),
    message: z.optional(z.string()),
  }),
  /** The answer given was not accepted, and the question is still open. */
  event('unanswered', { id: z.string(), message: z.string() }),
  /** The open form has changed. */
  event('form', { id: z.string(), state: FormState }),
  /** The conversation will end in this many ms unless something is done. Null withdraws the warning. */
  event('idle', { endsIn: z.nullable(z.number()) }),
  event('page_call', PageCall.shape),
  event('pong', {}),
  /** A command was not obeyed. The message is for whoever made the page. */
  event('refused', { command: z.string(), message: z.string() }),
  event('notice', { level: z.enum(['warning', 'error']), message: z.string() }),
]);
export type LiveEvent = z.infer<typeof LiveEvent>;

export const ServerEvent = z.union([LoggedEvent, LiveEvent]);
export type ServerEvent = z.infer<typeof ServerEvent>;

/** What a page shows of a published agent before there is a conversation. */
export const Preview = z.object({
  hello: LiveEvent.def.options[0],
  greeting: z.optional(z.string()),
  kiosk: z.optional(z.boolean()),
});
export type Preview = z.infer<typeof Preview>;
