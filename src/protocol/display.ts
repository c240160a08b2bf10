import * as z from 'zod/mini';

const title = z.catch(z.optional(z.string()), undefined);

/**
 * Something a tool puts on the screen. A media URL is http(s), or `blobs/ID` for content that the
 * tool returned inline, which is served beneath the conversation's link.
 */
export const Display = z.discriminatedUnion('operation', [
  z.object({ operation: z.literal('show_video'), video_url: z.string(), title }),
  z.object({ operation: z.literal('show_image'), image_url: z.string(), title }),
  z.object({ operation: z.literal('play_audio'), audio_url: z.string(), title }),
  z.object({ operation: z.literal('show_link'), url: z.string(), title }),
  /** The MCP App of the call that this belongs to. No tool's text can ask for it. */
  z.object({ operation: z.literal('show_app'), title }),
  z.object({ operation: z.literal('display_text'), message: z.string(), title }),
]);
export type Display = z.infer<typeof Display>;

export const BLOB_PATH = 'blobs/';
