import * as z from 'zod/mini';
import { EngineName } from './events.ts';
import { PageContext, PageResult } from './page.ts';
import { Answer, FieldValues } from './questions.ts';

export const MAX_TEXT_LENGTH = 32_000;
export const MAX_SAID_LENGTH = 2000;

/** What a client sends as JSON. */
export const Command = z.discriminatedUnion('type', [
  /** A typed turn, or a typed answer to the open question. */
  z.object({ type: z.literal('text'), text: z.string().check(z.maxLength(MAX_TEXT_LENGTH)) }),
  z.object({ type: z.literal('answer'), id: z.string(), answer: Answer }),
  /** What has been entered in the open form so far, so that the rest can be given in words. */
  z.object({ type: z.literal('fill'), id: z.string(), values: FieldValues }),
  z.object({ type: z.literal('interrupt') }),
  /** Has the presenter say these words, if the agent has `page_say`. The model is not told of them. */
  z.object({ type: z.literal('say'), text: z.string().check(z.maxLength(MAX_SAID_LENGTH)) }),
  /** Something that this call put on the screen would not load. */
  z.object({ type: z.literal('display_failed'), call: z.string() }),
  /** For the operator only. It takes effect at the next reply. */
  z.object({ type: z.literal('engine'), engine: EngineName }),
  /** The browser's own, as an IANA name. It counts if neither the agent nor the session names one. */
  z.object({ type: z.literal('time_zone'), zone: z.string().check(z.maxLength(100)) }),
  z.object({ type: z.literal('accept_terms') }),
  /** The host page will now do what it is asked. `tab` is the same for pages that share a record of what they have done. */
  z.object({ type: z.literal('page_ready'), tab: z.string().check(z.maxLength(100)) }),
  z.object({ type: z.literal('page_result'), ...PageResult.shape }),
  z.object({ type: z.literal('page_context'), texts: PageContext }),
  /** Is answered with `pong`. A browser cannot see the socket's own pings. */
  z.object({ type: z.literal('ping') }),
  /** The person is still there. */
  z.object({ type: z.literal('keep_alive') }),
  z.object({ type: z.literal('end') }),
  /** Stops a tool call that is still running. */
  z.object({ type: z.literal('cancel'), call: z.string() }),
  /** Whether the client can play sound. Each connection starts with it off, and gets captions alone. */
  z.object({ type: z.literal('sound'), on: z.boolean() }),
  /** Push-to-talk: no pause ends the turn until `microphone_off`. */
  z.object({ type: z.literal('microphone_held') }),
  /** No more microphone frames for now. What was being said is complete, unless something else `cut` it short. */
  z.object({ type: z.literal('microphone_off'), cut: z.optional(z.boolean()) }),
  /** Samples of this reply that have left the speaker. Sent every 100 ms or so, and at each frame's end. */
  z.object({ type: z.literal('played'), reply: z.int(), samples: z.int() }),
]);
export type Command = z.infer<typeof Command>;

/** These cost the operator something, and do something new each time. The rest are safe to repeat. */
export function hasWords({ type }: Command): boolean {
  return type === 'text' || type === 'say';
}
