import { isDeepStrictEqual } from 'node:util';
import type { Clock } from '../base/clock.ts';
import type { Context } from '../history/context.ts';
import type { FactOf } from '../history/facts.ts';
import type { Log } from '../history/log.ts';
import type { LiveEvent } from '../protocol/events.ts';
import type { PageContext, PageResult } from '../protocol/page.ts';
import { PageCalls } from '../tools/page/calls.ts';

const NOT_DONE: Partial<Record<PageResult['outcome'], string>> = {
  failed: 'failed, so it was not done',
  unhandled: 'is not something that their present page can do, so it was not done',
  unknown: 'was cut short when they left the page, so it is not known whether it was done',
};

interface Options {
  log: Log;
  context: Context;
  clock: Clock;
  signal: AbortSignal;
  send(event: LiveEvent): void;
}

/** The site's page around a conversation: what it tells the model, and what it is asked to do. */
export class HostPage {
  readonly calls: PageCalls;
  readonly #options: Options;

  constructor(options: Options) {
    this.#options = options;
    this.calls = new PageCalls(options.clock, options.send);
    options.log.onAppend((fact) => fact.type === 'tool_settled' && this.#carryOut(fact));
  }

  /** Replaces all that any page has said, so that the model never takes the last product for the one in view. */
  setContext(texts: PageContext): void {
    const { log, context } = this.#options;
    if (!isDeepStrictEqual(texts, context.page)) log.append({ type: 'page_described', texts });
  }

  /** The model takes a tool's own operation for done, so it is told if the page did not do it. */
  #carryOut({ call, tool, displays }: FactOf<'tool_settled'>): void {
    const { log, signal } = this.#options;
    for (const [at, display] of displays.entries()) {
      if (display.operation !== 'custom') continue;
      const { name, data } = display;
      void this.calls
        .request({ kind: 'operation', name, data, source: { tool, call } }, signal)
        .then(({ outcome }) => {
          if (signal.aborted) return;
          log.append({ type: 'page_answered', call, at });
          const problem = NOT_DONE[outcome];
          const text = `${tool} asked the user's page for ${name}, which ${problem}. Tell them so.`;
          if (problem) log.append({ type: 'noted', topic: `${call} ${at}`, text, urgent: true });
        });
    }
  }
}
