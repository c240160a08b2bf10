import type { Ms } from '../base/clock.ts';
import type { Flow } from '../base/flow.ts';
import type { TimedCall, Turn } from '../protocol/api/conversations.ts';
import type { Entry, Fact } from './facts.ts';

/** A turn whose times are still the clock's own. */
type Draft = Omit<Turn, 'at' | 'reply'> & { at: Ms; runs: string[] };

/** The first `most` turns, with all that they led to. `next` is the sequence number after which the rest begin. */
export async function timeline(entries: Flow<Entry>, most: number, isFromStart: boolean) {
  const turns: Draft[] = [];
  const openCalls = new Map<string, TimedCall>();
  const openQuestions = new Map<string, TimedCall['questions'][number]>();
  let next: number | undefined;

  const follow = (fact: Fact, at: Ms) => {
    if (fact.type === 'question_closed') {
      const answer = fact.answer && ('choice' in fact.answer ? fact.answer.choice : fact.answer.action);
      Object.assign(openQuestions.get(fact.id) ?? {}, { closed: at, answer });
    }
    const call = 'call' in fact ? openCalls.get(fact.call) : undefined;
    if (!call) return;
    if (fact.type === 'tool_started') call.started = at;
    if (fact.type === 'question_asked') {
      const question = { kind: fact.question.kind, asked: at };
      call.questions.push(question);
      openQuestions.set(fact.id, question);
    }
    if (fact.type === 'tool_settled') {
      Object.assign(call, {
        settled: at,
        ok: fact.ok,
        result: fact.text,
        failure: fact.failure,
        detail: fact.detail,
        displays: fact.displays,
      });
      openCalls.delete(fact.call);
    }
  };

  for await (const { seq, at, fact } of entries) {
    follow(fact, at);
    const cause = causeOf(fact, isFromStart && turns.length === 0);
    if (cause && turns.length === most) next ??= seq - 1;
    // A slow call may settle some turns later.
    if (next !== undefined && openCalls.size === 0) break;
    if (next !== undefined) continue;

    const said = fact.type === 'user_said' ? fact.text : undefined;
    if (cause) turns.push({ seq, at, cause, said, runs: [], timings: {}, calls: [] });
    const turn = turns.at(-1);
    if (!turn) continue;
    if (fact.type === 'model_wrote' && fact.part.type === 'text') turn.runs.push(fact.part.text);
    if (fact.type === 'announced') (turn.announcements ??= []).push({ text: fact.text, by: fact.by });
    if (fact.type === 'annotated' && fact.sources) turn.sources = fact.sources;
    if (fact.type === 'ended') turn.ended = fact.reason;
    if (fact.type === 'person_changed') (turn.handover ??= []).push(fact.change);
    if (fact.type === 'reply_ended') {
      const { outcome, heard, error, unbacked_claims, timings = {}, tokens } = fact;
      Object.assign(turn, { outcome, heard, error, unbacked_claims, timings, tokens });
    }
    if (fact.type === 'tool_requested') {
      const { call: id, tool } = fact;
      const from_app = fact.app === undefined ? undefined : true;
      const call = {
        id,
        tool,
        from_app,
        arguments: fact.arguments,
        requested: at,
        displays: [],
        questions: [],
      };
      turn.calls.push(call);
      openCalls.set(id, call);
    }
  }
  return { turns: turns.map(withOffsets), next };
}

function causeOf(fact: Fact, isFirst: boolean): Turn['cause'] | undefined {
  if (fact.type === 'user_said') return fact.via;
  if (fact.type === 'news_raised') return 'news';
  return isFirst && ['model_wrote', 'tool_requested', 'announced', 'person_changed'].includes(fact.type)
    ? 'other'
    : undefined;
}

/** The words before a tool call and those after it may have no space between them. `heard` counts none. */
function joined(runs: string[], heard: number | undefined): Pick<Turn, 'reply' | 'heard'> {
  let reply = '';
  for (const run of runs) {
    const space = /\S/.test(reply.at(-1) ?? '') && /^\S/.test(run) ? ' ' : '';
    if (heard !== undefined && heard > reply.length) heard += space.length;
    reply += space + run;
  }
  return { reply, heard };
}

function withOffsets({ runs, ...turn }: Draft): Turn {
  // A turn is logged when it is committed, which is a little after the person stopped.
  const origin = turn.at - (turn.timings.commit ?? 0);
  const from = (time: Ms) => Math.round(time - origin);
  const maybe = (time: Ms | undefined) => (time === undefined ? undefined : from(time));
  const calls = turn.calls.map((call) => ({
    ...call,
    requested: from(call.requested),
    started: maybe(call.started),
    settled: maybe(call.settled),
    questions: call.questions.map((open) => ({
      ...open,
      asked: from(open.asked),
      closed: maybe(open.closed),
    })),
  }));
  return { ...turn, ...joined(runs, turn.heard), at: new Date(origin).toISOString(), calls };
}
