import { createHash } from 'node:crypto';
import { until } from '../base/abort.ts';
import type { Clock } from '../base/clock.ts';
import { CompereError } from '../base/errors.ts';
import type { JsonObject } from '../base/json.ts';
import { redact } from '../base/redaction.ts';
import type { Ledger } from '../history/ledger.ts';
import type { Log } from '../history/log.ts';
import type { Role } from '../protocol/events.ts';
import type { ApprovalChoice } from '../protocol/questions.ts';
import type { Grants } from '../store/grants.ts';
import type { Ask } from './asking.ts';
import type { Tool } from './catalogue.ts';

export interface ApprovalOptions {
  role: Role;
  grants: Grants;
  clock: Clock;
  ask: Ask;
  log: Log;
  ledger: Ledger;
  secrets(): string[];
}

/** Gets the person's consent to a call, and remembers it for as long as they said. */
export class Approvals {
  readonly #options: ApprovalOptions;
  #asking: Promise<unknown> = Promise.resolve();

  constructor(options: ApprovalOptions) {
    this.#options = options;
  }

  /** Throws unless the call may run. */
  async require(call: string, tool: Tool, args: JsonObject, signal: AbortSignal): Promise<void> {
    if (tool.source.policy.approval === 'never') return;
    // One at a time, because the answer to one question may settle the next.
    const decision = this.#asking.then(() => this.#decide(call, tool, args, signal));
    this.#asking = decision.catch(() => {});
    await until(decision, signal);
  }

  async #decide(call: string, tool: Tool, args: JsonObject, signal: AbortSignal): Promise<void> {
    const { role, grants, clock, ask, log, ledger } = this.#options;
    const { name, title, description, inputSchema, readOnly } = tool.definition;
    const key = digest([tool.source.identity, name]);
    const definition = digest([title, description, inputSchema, readOnly]);

    const choices: ApprovalChoice[] = ['once'];
    if (tool.source.policy.approval === 'sometimes') {
      if (ledger.granted.get(key) === definition) return;
      choices.push('conversation');
      // The operator's standing consent is their own: it does not answer for a visitor.
      if (role === 'operator') {
        if ((await grants.find(key))?.definition === definition) return;
        choices.push('always');
      }
    }
    choices.push('deny');

    const question = {
      kind: 'approval',
      tool: tool.name,
      title,
      arguments: args,
      readOnly,
      choices,
      spoken: { definition: tool.definition, arguments: redact(args, this.#options.secrets()) },
    } as const;
    const { answer, words } = await ask(call, question, signal);
    const choice = answer && 'choice' in answer ? answer.choice : 'deny';
    if (choice === 'deny') {
      const said = words ? ` They said: ${JSON.stringify(words)}` : '';
      throw new CompereError('refused', `The user did not allow this call, so it did not run.${said}`);
    }
    if (choice === 'conversation') log.append({ type: 'granted', key, definition });
    if (choice === 'always') await grants.put({ key, tool: tool.name, definition, grantedAt: clock.now() });
  }
}

function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}
