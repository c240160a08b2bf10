import * as z from 'zod/mini';
import type { Log } from '../history/log.ts';
import { builtIn } from '../tools/built-in.ts';
import type { Listing } from '../tools/catalogue.ts';
import type { Setup } from './setup.ts';

/** Lets the presenter end the conversation. It ends once the goodbye has been said, unless the person cuts in. */
export function endingTool(setup: Setup, log: Log, end: () => void): Listing {
  let isEnding = false;
  log.onAppend((fact) => {
    if (fact.type !== 'reply_ended') return;
    if (isEnding && fact.outcome !== 'interrupted') queueMicrotask(end);
    isEnding = false;
  });
  return builtIn({
    name: 'end_conversation',
    description:
      'End the conversation. Use it only when the user says goodbye, or that they need nothing more.',
    parameters: z.object({}),
    isOffered: () => setup.agent.canEnd === true,
    run() {
      isEnding = true;
      return 'The conversation will end after this reply. Say goodbye, unless you just have.';
    },
  });
}
