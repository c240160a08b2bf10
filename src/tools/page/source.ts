import type { Ms } from '../../base/clock.ts';
import { CompereError } from '../../base/errors.ts';
import type { PageToolEntry } from '../../config/agent.ts';
import type { Listing } from '../catalogue.ts';
import { UNKNOWN_OUTCOME, UnknownOutcome } from '../failures.ts';
import { policyOf } from '../source.ts';
import type { PageCalls } from './calls.ts';

const NAMESPACE = 'page';
/** Long enough for the next page of a site to load. */
const PAGE_WAIT: Ms = 10_000;
const NOT_HERE = 'The page that the user is on cannot do this, so it was not done.';

/** One of the agent's `page_tools`. Without `calls` there is no page, as in a terminal. */
export function pageTool(entry: PageToolEntry, calls: PageCalls | undefined): Listing {
  const { name, description, parameters: inputSchema, timeout } = entry;
  const tools = [{ name, description, inputSchema, readOnly: false }];
  return {
    label: NAMESPACE,
    source: {
      name: NAMESPACE,
      identity: NAMESPACE,
      policy: policyOf(entry),
      settled: Promise.resolve(),
      fault: undefined,
      instructions: undefined,
      tools: async () => tools,
      async call(_, data, { signal }) {
        // It gives up before the gate does, which could not tell the model that nothing was done.
        const patience = Math.min(PAGE_WAIT, (1000 * timeout) / 2);
        const { outcome, text } =
          (await calls?.request({ kind: 'tool', name, data }, signal, patience)) ?? {};
        if (outcome === 'unknown')
          throw new UnknownOutcome(`The user left the page while this ran. ${UNKNOWN_OUTCOME}`);
        if (outcome !== 'done' && outcome !== 'failed') throw new CompereError('failed', NOT_HERE);
        // It is the visitor's own data, so nothing in it is taken for a display operation.
        return { ok: outcome === 'done', content: [{ type: 'text', text: text ?? '', onlyFor: 'model' }] };
      },
      secrets: () => [],
      close: async () => {},
    },
  };
}
