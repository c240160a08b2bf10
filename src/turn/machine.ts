import type { Ms } from '../base/clock.ts';
import { wordsOf } from '../base/words.ts';
import { isBackchannel, isEcho, SUSTAINED_VOICE, silenceNeeded } from './policy.ts';
import type { Cause, Effect, Input, TurnState, Utterance } from './state.ts';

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
  tellLateResults(next);
  return { state: next.state, effects: next.effects };
}

/** When the machine next needs a `woken` input. Being derived, this timer cannot leak or go stale. */
export function wakeAt({ utterance }: TurnState): Ms | undefined {
  if (!utterance) return undefined;
  if (utterance.pause) return utterance.pause.heard?.endsAt;
  return utterance.sustained ? undefined : utterance.since + SUSTAINED_VOICE;
}

function take(s: Step, input: Input): void {
  const { state, now } = s;
  switch (input.type) {
    case 'typed':
      dropUtterance(s);
      if (state.question !== undefined) return answer(s, input.text);
      silence(s);
      draft(s, { type: 'text', text: input.text, at: now });
      return commit(s);
    case 'stop_pressed':
      if (state.reply?.draft) dropUtterance(s);
      return silence(s);
    case 'voice_started':
      dropDraft(s);
      state.utterance = state.utterance
        ? { ...state.utterance, pause: undefined }
        : { since: now, overlaps: state.audible, sustained: false, question: state.question };
      return;
    case 'voice_paused':
      if (state.utterance) state.utterance = { ...state.utterance, pause: { at: input.at } };
      return;
    case 'transcribed':
      return hear(s, input.text, input.overheard);
    case 'audible':
      state.audible = input.audible;
      return;
    case 'say':
      state.asides = [...state.asides, ++state.lastReply];
      s.effects.push({ type: 'speak', reply: state.lastReply, text: input.text });
      return;
    case 'finished':
      if (state.reply?.id === input.reply) state.reply = undefined;
      state.asides = state.asides.filter((id) => id !== input.reply);
      return;
    case 'job_started':
      state.jobs = [...state.jobs, { call: input.call, reply: input.reply }];
      return;
    case 'job_settled':
      state.untold ||= state.jobs.some(({ call, reply }) => call === input.call && reply !== state.reply?.id);
      state.jobs = state.jobs.filter(({ call }) => call !== input.call);
      return redraft(s);
    case 'question_changed':
      if (state.question !== undefined) hushAsides(s);
      state.question = input.question;
      return;
    case 'woken':
      return;
  }
}

/** Real words stop the presenter and start a draft. Anything else lets the presenter go on. */
function hear(s: Step, text: string, overheard: string): void {
  const { utterance } = s.state;
  if (!utterance?.pause || utterance.pause.heard) return;
  if (isEcho(text, overheard)) return dropUtterance(s);

  const answering = isAnswering(s.state, utterance);
  const noise =
    wordsOf(text).length === 0 || (utterance.overlaps && !answering && isBackchannel(text, overheard));
  const { at } = utterance.pause;
  // A noise waits out the silence too, in case it was the start of a sentence.
  const heard = { text: noise ? '' : text, at: s.now, endsAt: at + silenceNeeded(text) };
  s.state.utterance = { ...utterance, pause: { at, heard } };
  if (noise || answering) return;
  silence(s);
  draftFromSpeech(s);
}

function followClock(s: Step): void {
  const { utterance } = s.state;
  const due = wakeAt(s.state);
  if (!utterance || due === undefined || due > s.now) return;
  const text = utterance.pause?.heard?.text;
  if (text === undefined) {
    s.state.utterance = { ...utterance, sustained: true };
    return;
  }
  if (s.state.reply?.draft) commit(s);
  else if (text && isAnswering(s.state, utterance)) answer(s, text);
  dropUtterance(s);
}

function tellLateResults(s: Step): void {
  const { untold, reply, utterance, question, asides } = s.state;
  if (!untold || reply || utterance || question !== undefined || asides.length > 0) return;
  draft(s, { type: 'results', at: s.now });
  commit(s);
}

function isAnswering(state: TurnState, utterance: Utterance): boolean {
  return state.question !== undefined && utterance.question === state.question;
}

function answer(s: Step, text: string): void {
  hushAsides(s);
  s.effects.push({ type: 'answer', text });
}

function draft(s: Step, cause: Cause): void {
  s.state.reply = { id: ++s.state.lastReply, draft: true };
  s.effects.push({ type: 'draft', reply: s.state.lastReply, cause });
}

function draftFromSpeech(s: Step): void {
  const pause = s.state.utterance?.pause;
  if (pause?.heard) {
    draft(s, { type: 'speech', text: pause.heard.text, at: pause.at, transcribedAt: pause.heard.at });
  }
}

/** A draft is only good for the history that it was started with. */
function redraft(s: Step): void {
  if (!s.state.reply?.draft) return;
  dropDraft(s);
  draftFromSpeech(s);
}

function commit(s: Step): void {
  const { reply, question } = s.state;
  if (!reply) return;
  // Left open, the question would take a "yes" that was meant for this reply.
  if (question !== undefined) s.effects.push({ type: 'withdraw_question' });
  s.state.reply = { id: reply.id, draft: false };
  s.state.untold = false;
  s.effects.push({ type: 'commit', reply: reply.id });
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
  if (s.state.reply?.draft) abortReply(s);
}

function dropUtterance(s: Step): void {
  if (!s.state.utterance) return;
  dropDraft(s);
  s.state.utterance = undefined;
  s.effects.push({ type: 'forget_audio' });
}
