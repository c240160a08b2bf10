import type { LoggedEvent } from '../protocol/events.ts';
import { RUN_CODE } from '../reasoning/rlm.ts';
import type { Entry } from './facts.ts';

/** What a client sees of an entry. The model's reasoning and raw tool output stay on the server. */
export function toEvent({ seq, fact }: Entry): LoggedEvent | undefined {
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
      const { call, tool, ok, text, ms, displays } = fact;
      const printed = ok && tool === RUN_CODE ? text : undefined;
      return {
        type: 'tool_result',
        seq,
        call,
        tool,
        ok,
        error: ok ? undefined : text,
        printed,
        ms,
        displays,
      };
    }
    case 'question_asked':
      return { type: 'question', seq, id: fact.id, call: fact.call, question: fact.question };
    case 'question_closed':
      return { type: 'question_closed', seq, id: fact.id };
    case 'ended':
      return { type: 'ended', seq, reason: fact.reason };
    case 'annotated':
      return { ...fact, type: 'annotation', seq };
    case 'engine_chosen':
      return { type: 'engine', seq, engine: fact.engine };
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
