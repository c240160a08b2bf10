import * as z from 'zod/mini';
import { inWords } from '../base/words.ts';
import type { Ledger } from '../history/ledger.ts';
import { builtIn } from './built-in.ts';
import type { Listing } from './catalogue.ts';

const NAME = 'cancel_running';

const parameters = z.object({
  tool: z.optional(z.string().check(z.describe('Which tool to stop. Leave it out to stop all.'))),
});

/** Lets the person call off a slow tool in their own words. */
export function cancellingTool(ledger: Ledger, cancel: (call: string) => void): Listing {
  const running = () => ledger.runningCalls().filter(({ tool }) => !tool.endsWith(`/${NAME}`));
  return builtIn({
    name: NAME,
    description:
      'Stop a tool call that is still running. Use it only when the user asks to cancel or stop it.',
    parameters,
    readOnly: false,
    isOffered: () => running().length > 0,
    run({ tool: wanted }) {
      // The model knows tools by aliases, which end as their names do.
      const chosen = running().filter(
        ({ tool }) => !wanted || inWords(wanted).endsWith(inWords(tool.slice(tool.indexOf('/')))),
      );
      if (chosen.length === 0) throw new Error('No such call is running. It may have finished.');
      for (const { call } of chosen) cancel(call);
      return `Asked ${chosen.map(({ tool }) => tool).join(' and ')} to stop. What it had already done is not undone.`;
    },
  });
}
