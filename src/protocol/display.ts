import * as z from 'zod/mini';

const title = z.catch(z.optional(z.string()), undefined);

/**
 * What a tool may ask to put on the screen. A media URL is http(s), or `blobs/ID` for content that the
 * tool returned inline, which is served beneath the conversation's link.
 */
export const Operation = z.discriminatedUnion('operation', [
  z.object({ operation: z.literal('show_video'), video_url: z.string(), title }),
  z.object({ operation: z.literal('show_image'), image_url: z.string(), title }),
  z.object({ operation: z.literal('play_audio'), audio_url: z.string(), title }),
  z.object({ operation: z.literal('show_link'), url: z.string(), title }),
  /** The message is Markdown. */
  z.object({ operation: z.literal('display_text'), message: z.string(), title }),
]);
export type Operation = z.infer<typeof Operation>;

const Table = z.object({
  title,
  columns: z.array(z.string()),
  rows: z.array(z.array(z.string())),
  /** How many rows the tool gave, of which `rows` are the first. */
  total: z.int(),
});
export type Table = z.infer<typeof Table>;

const Card = z.object({
  title: z.string(),
  text: z.optional(z.string()),
  price: z.optional(z.string()),
  image_url: z.optional(z.string()),
  /** A button takes a turn with the words in `say`, or opens `url`. */
  buttons: z.array(
    z.union([
      z.object({ label: z.string(), say: z.string() }),
      z.object({ label: z.string(), url: z.string() }),
    ]),
  ),
});
export type Card = z.infer<typeof Card>;

/** Something that a call puts on the screen. A tool's text can ask only for an `Operation`, or for cards. */
export const Display = z.discriminatedUnion('operation', [
  ...Operation.def.options,
  z.object({ operation: z.literal('show_cards'), cards: z.array(Card), title }),
  /** The MCP App of the call that this belongs to. */
  z.object({ operation: z.literal('show_app'), title }),
  /** A structured result, laid out for reading. */
  z.object({
    operation: z.literal('show_data'),
    facts: z.array(z.object({ label: z.string(), value: z.string() })),
    tables: z.array(Table),
    title,
  }),
  /** An operation that we do not know. The page that embeds the agent may have registered it. */
  z.object({
    operation: z.literal('custom'),
    name: z.string(),
    data: z.record(z.string(), z.unknown()),
    title,
  }),
]);
export type Display = z.infer<typeof Display>;

export const BLOB_PATH = 'blobs/';
