import * as z from 'zod/mini';
import type { Ms } from '../base/clock.ts';
import { Display } from '../protocol/display.ts';
import { Annotation, EndReason, EngineName, Failure, PersonChange } from '../protocol/events.ts';
import { Answer, Question } from '../protocol/questions.ts';

/** Stored with each entry. Raise it when a shape below changes, and upgrade old facts as they are read. */
export const FACT_VERSION = 1;

const fact = <Type extends string, Shape extends z.core.$ZodShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

const json = z.record(z.string(), z.unknown());
const opaque = z.optional(json);
const call = z.string();
/** Which model round of which reply. */
const round = { reply: z.int(), step: z.int() };

/** When each stage of a reply was first reached, in ms from the end of the person's turn. */
const Timings = z.partialRecord(
  z.enum(['transcript', 'verdict', 'commit', 'token', 'phrase', 'sound']),
  z.number(),
);
export type Timings = z.infer<typeof Timings>;

const Tokens = z.object({ input: z.number(), output: z.number() });

/** Everything that a conversation remembers. No audio and no credential is ever among it. */
export const Fact = z.discriminatedUnion('type', [
  /** `time` is the date and time as the model is told them. */
  fact('user_said', { text: z.string(), via: z.enum(['speech', 'text']), time: z.optional(z.string()) }),
  /** All that the host page now tells the model, by name. */
  fact('page_described', { texts: z.record(z.string(), z.string()) }),
  /** The page has answered for the display operation at this place among a call's displays. */
  fact('page_answered', { call, at: z.int() }),
  fact('terms_accepted', { terms: z.string() }),
  /** The presenter was given these words to say. The model is told only those of a `person` who has taken over. */
  fact('announced', { text: z.string(), by: z.enum(['page', 'operator', 'person']) }),
  fact('person_changed', { change: PersonChange, operator: z.optional(z.string()) }),
  /** For the model, at its next reply. It replaces an unread note on the same `topic`; an `urgent` one starts that reply. */
  fact('noted', { topic: z.string(), text: z.string(), urgent: z.boolean() }),
  /** A reply is starting unprompted, to tell of a late result or an urgent note. */
  fact('news_raised', {}),
  fact('model_wrote', {
    ...round,
    part: z.object({ type: z.enum(['text', 'reasoning']), text: z.string(), opaque }),
  }),
  fact('annotated', { reply: z.int(), ...Annotation.shape }),
  fact('engine_chosen', { engine: EngineName }),
  /** The browser gave its time zone, or the operator changed the agent, which is now at this revision. */
  fact('setup_changed', { timeZone: z.optional(z.string()), revision: z.optional(z.int()) }),
  /** The model no longer gets the whole tool output of the person's first so many turns. */
  fact('pruned', { turns: z.int() }),
  /** It gets this in place of those turns. */
  fact('summarised', { turns: z.int(), summary: z.string(), facts: z.array(z.string()) }),
  fact('reply_ended', {
    reply: z.int(),
    outcome: z.enum(['complete', 'interrupted', 'failed']),
    heard: z.optional(z.int()),
    /** Why it failed, for the operator. */
    error: z.optional(z.string()),
    /** Its sentences that claim an action which no call backs, for the operator. */
    unbacked_claims: z.optional(z.array(z.string())),
    timings: z.optional(Timings),
    tokens: z.optional(Tokens),
    /** An estimate of what went on drafts that were dropped before this reply. */
    wasted: z.optional(z.extend(Tokens, { drafts: z.int() })),
  }),
  /** `by` is absent when the model did not ask, as with a call made by hand. */
  fact('tool_requested', {
    call,
    tool: z.string(),
    arguments: json,
    by: z.optional(z.object({ ...round, opaque })),
    /** When an MCP App asked: the call that showed that app. */
    app: z.optional(call),
  }),
  fact('question_asked', { id: z.string(), call, question: Question }),
  /** Without an answer, it was withdrawn. */
  fact('question_closed', { id: z.string(), answer: z.optional(Answer) }),
  /** The person allowed a tool for this conversation. Both are hashes: of which tool, and of its definition. */
  fact('granted', { key: z.string(), definition: z.string() }),
  /** Stored before the call is sent, so that after a crash we know that it may have run. */
  fact('tool_started', { call, readOnly: z.optional(z.boolean()) }),
  fact('tool_settled', {
    call,
    tool: z.string(),
    ok: z.boolean(),
    /** The person called it off, and so needs no news of it. */
    cancelled: z.optional(z.boolean()),
    failure: z.optional(Failure),
    /** What the model reads. */
    text: z.string(),
    /** Why it failed, with what only the operator may know. */
    detail: z.optional(z.string()),
    /** The blob that holds all of it, when `text` is only the start. */
    handle: z.optional(z.string()),
    displays: z.array(Display),
    ms: z.number(),
  }),
  /** The app that this call showed was closed, or opened again. */
  fact('app_toggled', { call, isOpen: z.boolean() }),
  /** It saved its state, which is in a blob. */
  fact('app_saved', { call }),
  /** Stored with what the command did, so that no node obeys it a second time. */
  fact('received', { receipt: z.string() }),
  fact('ended', { reason: EndReason }),
]);
export type Fact = z.infer<typeof Fact>;
export type FactOf<Type extends Fact['type']> = Extract<Fact, { type: Type }>;

/** A call that the person denied, or called off before it began, has not failed. */
export function isFailure({ ok, failure, cancelled }: FactOf<'tool_settled'>): boolean {
  return !ok && failure !== 'denied' && (!cancelled || failure === 'unknown');
}

export interface Entry {
  seq: number;
  at: Ms;
  fact: Fact;
}

/** A view of the log that is kept up to date one fact at a time. */
export interface Fold {
  apply(fact: Fact): void;
}
