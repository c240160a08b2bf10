import type { LoggedEvent, Role } from '../protocol/events.ts';
import { RUN_CODE } from '../reasoning/rlm.ts';
import type { Entry, FactOf } from './facts.ts';

/** What a client sees of an entry. The model's reasoning and raw tool output stay on the server. */
export function toEvent({ seq, fact }: Entry, role: Role): LoggedEvent | undefined {
  switch (fact.type) {
    case 'user_said':
      return { type: 'user', seq, text: fact.text };
    case 'model_wrote': {
      const { type, text } = fact.part;
      return type === 'text' && text ? { type: 'text', seq, reply: fact.reply, text } : undefined;
    }
    case 'reply_ended':
      return { type: 'reply_end', seq, reply: fact.reply, outcome: fact.outcome, heard: fact.heard };
    case 'tool_requested':
      return {
        type: 'tool_call',
        seq,
        call: fact.call,
        tool: fact.tool,
        arguments: fact.arguments,
        app: fact.app,
      };
    case 'tool_settled': {
      const { call, tool, ok, failure, text, ms, displays } = fact;
      const printed = ok && tool === RUN_CODE && role === 'operator' ? text : undefined;
      return {
        type: 'tool_result',
        seq,
        call,
        tool,
        ok,
        error: ok ? undefined : errorFor(role, fact),
        failure,
        printed,
        ms,
        displays,
      };
    }
    case 'question_asked':
      return { type: 'question', seq, id: fact.id, call: fact.call, question: fact.question };
    case 'question_closed':
      return { type: 'question_closed', seq, id: fact.id, answer: fact.answer };
    case 'app_toggled':
      return { type: 'app', seq, call: fact.call, isOpen: fact.isOpen };
    case 'ended':
      return { type: 'ended', seq, reason: fact.reason };
    case 'annotated':
      return { ...fact, type: 'annotation', seq };
    case 'engine_chosen':
      return { type: 'engine', seq, engine: fact.engine };
    case 'person_changed':
      return { type: 'person', seq, change: fact.change };
    case 'announced':
      return fact.by === 'person' ? { type: 'person_text', seq, text: fact.text } : undefined;
    case 'page_answered':
    case 'app_saved':
    case 'page_described':
    case 'terms_accepted':
    case 'setup_changed':
    case 'pruned':
    case 'summarised':
    case 'noted':
    case 'received':
    case 'granted':
    case 'news_raised':
    case 'tool_started':
      return undefined;
  }
}

/** A tool's own error may name hosts, paths or records, so a visitor gets only what became of the call. */
function errorFor(role: Role, { text, detail, failure, cancelled }: FactOf<'tool_settled'>): string {
  if (role === 'operator') return detail ?? text;
  if (failure === 'denied') return 'You did not allow this, so it was not done.';
  if (failure === 'unknown') return 'This did not finish, and it is not known whether it went through.';
  return cancelled ? 'This was stopped before it began.' : 'This did not work.';
}
