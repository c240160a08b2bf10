import * as z from 'zod/mini';

/**
 * A socket can die without a word, so a client may put a `receipt` of its own making on any command.
 * The server sends it back once the command is stored, and obeys the command once however often it is sent.
 */
export const Tracked = z.object({ receipt: z.optional(z.string().check(z.maxLength(64))) });

export const Receipt = z.extend(Tracked, { type: z.literal('receipt') });
export type Receipt = z.infer<typeof Receipt>;
