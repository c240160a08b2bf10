import type { Ms } from '../base/clock.ts';
import { endsTurn, MOST_ASIDES, SUSTAINED_VOICE } from './policy.ts';
import type { Cause, Effect, Input, Pause, TurnState, Utterance } from './state.ts';
import { type Heard, isSameSpeech } from './transcripts.ts';

/** One step in the making: a copy of the state, and the effects so far. */
interface Step {
  state: TurnState;
  effects: Effect[];
  now: Ms;
}

/** Decides who has the floor. It never waits, reads a clock or changes its arguments. */
export function step(state: TurnState, input: Input, now: Ms): { state: TurnState; effects: Effect[] } {
  const next: Step = { state: { ...state }, effects: [], now };
  take(next, input);
  followClock(next);
  endTurn(next);
  tellNews(next);
  return { state: next.state, effects: next.effects };
}

/** When the machine next needs a `woken` input. Being derived, this timer cannot leak or go stale. */
export function wakeAt({ utterance }: TurnState): Ms | undefined {
  return !utterance || utterance.pause || utterance.sustained ? undefined : utterance.since + SUSTAINED_VOICE;
}

function take(s: Step, input: Input): void {
  const { state, now } = s;
  const { utterance } = state;
  switch (input.type) {
    case 'typed':
      dropUtterance(s);
      if (state.question !== undefined) return answer(s, input.text);
      draft(s, input.text);
      return commit(s, { type: 'text', text: input.text, at: now });
    case 'stop_pressed':
      if (isDrafting(state)) dropUtterance(s);
      return silence(s);
    case 'voice_started':
      dropDraft(s);
      state.utterance = utterance
        ? { ...utterance, pause: undefined }
        : { since: now, overlaps: state.audible, sustained: false, question: state.question };
      return;
    case 'voice_paused':
      if (utterance) state.utterance = { ...utterance, pause: { at: input.at, silence: 0 } };
      return;
    case 'words_settled':
      if (utterance && !utterance.pause?.heard) runAhead(s, utterance, input.heard);
      return;
    case 'transcribed':
      return hear(s, input.heard);
    case 'silence_heard':
      return learn(s, { silence: input.length });
    case 'voice_lost':
      return dropUtterance(s);
    case 'voice_ended':
      return learn(s, { isFinal: true });
    case 'audible':
      state.audible = input.audible;
      return;
    case 'say':
      if (state.asides.length >= MOST_ASIDES) return;
      state.asides = [...state.asides, ++state.lastReply];
      s.effects.push({ ...input, type: 'speak', reply: state.lastReply });
      return;
    case 'finished':
      if (state.reply?.id === input.reply) state.reply = undefined;
      state.asides = state.asides.filter((id) => id !== input.reply);
      return;
    case 'job_started':
      state.jobs = [...state.jobs, { call: input.call, reply: input.reply }];
      return;
    case 'job_settled':
      state.untold ||=
        !input.cancelled &&
        state.jobs.some(({ call, reply }) => call === input.call && reply !== state.reply?.id);
      state.jobs = state.jobs.filter(({ call }) => call !== input.call);
      return redraft(s);
    case 'noted':
      state.untold ||= input.urgent;
      return redraft(s);
    case 'question_changed':
      if (state.question !== undefined) hushAsides(s);
      state.question = input.question;
      return;
    case 'woken':
      return;
  }
}

function learn({ state }: Step, more: Partial<Pause>): void {
  const { utterance } = state;
  if (utterance?.pause) state.utterance = { ...utterance, pause: { ...utterance.pause, ...more } };
}

function hear(s: Step, heard: Heard): void {
  const { state } = s;
  const { utterance } = state;
  if (!utterance?.pause || utterance.pause.heard) return;
  if (heard.kind === 'echo') return dropUtterance(s);

  // A noise waits out the silence too, in case it was the start of a sentence.
  const text = isMeant(state, utterance, heard) ? heard.text : '';
  learn(s, { heard: { text, doubt: heard.doubt, at: s.now } });
  if (text) runAhead(s, utterance, heard);
  else dropDraft(s);
}

/** Real words stop the presenter and start a draft, unless one is already running on the same words. */
function runAhead(s: Step, utterance: Utterance, heard: Heard): void {
  if (!isMeant(s.state, utterance, heard) || isAnswering(s.state, utterance)) return;
  const drafted = s.state.reply?.draft;
  if (drafted === undefined || !isSameSpeech(drafted, heard.text)) draft(s, heard.text);
}

function followClock({ state, now }: Step): void {
  const due = wakeAt(state);
  if (state.utterance && due !== undefined && due <= now)
    state.utterance = { ...state.utterance, sustained: true };
}

function endTurn(s: Step): void {
  const { utterance } = s.state;
  if (!utterance?.pause?.heard || !endsTurn(utterance.pause)) return;
  const { text, at: transcribedAt } = utterance.pause.heard;
  if (isDrafting(s.state)) commit(s, { type: 'speech', text, at: utterance.pause.at, transcribedAt });
  else if (text && isAnswering(s.state, utterance)) answer(s, text);
  dropUtterance(s, text !== '');
}

function tellNews(s: Step): void {
  const { untold, reply, utterance, question, asides } = s.state;
  if (!untold || reply || utterance || question !== undefined || asides.length > 0) return;
  draft(s, undefined);
  commit(s, { type: 'news', at: s.now });
}

/** "Okay" is a turn when said into silence, and only a listening noise when said over the presenter. */
function isMeant(state: TurnState, utterance: Utterance, { kind }: Heard): boolean {
  return (
    kind === 'words' || (kind === 'backchannel' && (!utterance.overlaps || isAnswering(state, utterance)))
  );
}

function isAnswering(state: TurnState, utterance: Utterance): boolean {
  return state.question !== undefined && utterance.question === state.question;
}

function isDrafting(state: TurnState): boolean {
  return state.reply?.draft !== undefined;
}

function answer(s: Step, text: string): void {
  hushAsides(s);
  s.effects.push({ type: 'answer', text });
}

function draft(s: Step, text: string | undefined): void {
  silence(s);
  s.state.reply = { id: ++s.state.lastReply, draft: text };
  s.effects.push({ type: 'draft', reply: s.state.lastReply, text });
}

/** A draft is only good for the history that it was started with. */
function redraft(s: Step): void {
  if (isDrafting(s.state)) draft(s, s.state.reply?.draft);
}

function commit(s: Step, cause: Cause): void {
  const { reply, question } = s.state;
  if (!reply) return;
  // Left open, the question would take a "yes" that was meant for this reply.
  if (question !== undefined) s.effects.push({ type: 'withdraw_question' });
  s.state.reply = { id: reply.id };
  s.state.untold = false;
  s.effects.push({ type: 'commit', reply: reply.id, cause });
}

function silence(s: Step): void {
  hushAsides(s);
  abortReply(s);
}

function hushAsides(s: Step): void {
  for (const reply of s.state.asides) s.effects.push({ type: 'abort', reply });
  s.state.asides = [];
}

function abortReply(s: Step): void {
  if (s.state.reply) s.effects.push({ type: 'abort', reply: s.state.reply.id });
  s.state.reply = undefined;
}

function dropDraft(s: Step): void {
  if (isDrafting(s.state)) abortReply(s);
}

function dropUtterance(s: Step, wasTurn = false): void {
  if (!s.state.utterance) return;
  dropDraft(s);
  s.state.utterance = undefined;
  s.effects.push({ type: 'forget_audio', wasTurn });
}
