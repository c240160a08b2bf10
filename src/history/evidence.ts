import type { JsonObject } from '../base/json.ts';
import type { Fact, Fold } from './facts.ts';

const CALLS_KEPT = 64;
/** Characters of one result, or of what was said about it. */
const TEXT_KEPT = 8000;

export interface SettledCall {
  tool: string;
  arguments: JsonObject;
  ok: boolean;
  readOnly: boolean;
  result: string;
  /** The first whole reply after it. Until there is one, the call belongs to the present turn. */
  told?: string;
}

/** The latest calls and passages, against which a reply's claims are checked. */
export class Evidence implements Fold {
  calls: SettledCall[] = [];
  readonly #open = new Map<string, Pick<SettledCall, 'arguments' | 'readOnly'>>();
  #written = '';
  /** The calls that the last whole reply knew of. They grow old when the person speaks again. */
  #answered: { calls: SettledCall[]; reply: string } | undefined;

  apply(fact: Fact): void {
    switch (fact.type) {
      case 'tool_requested':
        this.#open.set(fact.call, { arguments: fact.arguments, readOnly: false });
        return;
      case 'tool_started':
        Object.assign(this.#open.get(fact.call) ?? {}, { readOnly: fact.readOnly === true });
        return;
      case 'tool_settled': {
        const call = this.#open.get(fact.call);
        this.#open.delete(fact.call);
        if (call) this.#keep({ ...call, tool: fact.tool, ok: fact.ok, result: fact.text });
        return;
      }
      case 'annotated':
        for (const { excerpt } of fact.sources ?? [])
          this.#keep({ tool: '', arguments: {}, ok: true, readOnly: true, result: excerpt });
        return;
      case 'model_wrote':
        if (fact.part.type === 'text')
          this.#written = `${this.#written}\n${fact.part.text}`.slice(-TEXT_KEPT);
        return;
      case 'reply_ended':
        if (fact.outcome === 'complete') {
          const reply = fact.unbacked_claims ? '' : this.#written;
          this.#answered = { calls: this.calls.filter(({ told }) => told === undefined), reply };
        }
        this.#written = '';
        return;
      case 'user_said':
        for (const call of this.#answered?.calls ?? []) call.told = this.#answered?.reply;
        this.#answered = undefined;
        return;
    }
  }

  #keep(call: SettledCall): void {
    this.calls = [...this.calls, { ...call, result: call.result.slice(0, TEXT_KEPT) }].slice(-CALLS_KEPT);
  }
}
