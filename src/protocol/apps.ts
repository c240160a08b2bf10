import * as z from 'zod/mini';

export const APP_MEDIA_TYPE = 'text/html;profile=mcp-app';

/** Beneath the conversation's link. The page posts each `AppRequest` here. */
export const APPS_PATH = 'apps';
/** Not beneath the link, because an app can read the address of its frame. */
export const SANDBOX_PATH = '/apps/sandbox';

export const MAX_APP_REQUEST_BYTES = 256 * 1024;
/** For an app's view state, and again for its `localStorage`. */
export const MAX_SAVED_BYTES = 64 * 1024;

/** What the sandbox itself tells the page about the app inside it. */
export const SANDBOX_NEWS = { stored: 'compere/stored', blocked: 'compere/blocked' } as const;

const json = z.record(z.string(), z.unknown());
const domains = z.catch(z.array(z.string()), []);

/** Where an app says that it needs to reach. */
export const AppDomains = z.object({
  connectDomains: domains,
  resourceDomains: domains,
  frameDomains: domains,
  baseUriDomains: domains,
});
export type AppDomains = z.infer<typeof AppDomains>;

/** What an app gets back when it is opened again. Neither the model nor its server sees it. */
export const SavedApp = z.object({ view: z.nullable(json), storage: z.record(z.string(), z.string()) });
export type SavedApp = z.infer<typeof SavedApp>;

/** `call` is the tool call that showed the app. The page sets it, and the app cannot. */
const request = <Type extends string, Shape extends z.core.$ZodShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), call: z.string(), ...shape });

export const AppRequest = z.discriminatedUnion('type', [
  /** Gives `AppCall`. */
  request('get_call', {}),
  /** Gives `AppPage`. */
  request('get_page', {}),
  /** Whether the app completed its handshake. */
  request('started', { ok: z.boolean() }),
  /** The app has been closed, or is about to be opened for a second time. */
  request('toggled', { isOpen: z.boolean() }),
  /** The sandbox has refused the app something that it did not declare. */
  request('blocked', {}),
  request('save', { saved: SavedApp }),
  request('call_tool', { name: z.string().check(z.maxLength(256)), arguments: json }),
  request('read_resource', { uri: z.string() }),
  request('update_context', { content: z.optional(z.array(json)), structuredContent: z.optional(json) }),
  request('message', { content: z.array(json) }),
  /** The app's own tools, which the model has for as long as the page keeps asking for the `next_errand`. */
  request('offer_tools', { tools: z.array(json) }),
  /** Gives `NextErrand`, after a wait. */
  request('next_errand', {}),
  request('errand_done', { id: z.string(), result: json }),
]);
export type AppRequest = z.infer<typeof AppRequest>;

export const AppCall = z.object({
  tool: json,
  arguments: json,
  result: json,
  text: z.string(),
  saved: SavedApp,
});
export type AppCall = z.infer<typeof AppCall>;

export const AppPage = z.object({ html: z.string(), domains: AppDomains, hostVersion: z.string() });
export type AppPage = z.infer<typeof AppPage>;

/** A call from the model to one of the app's own tools. */
const Errand = z.object({ id: z.string(), name: z.string(), arguments: json });
export type Errand = z.infer<typeof Errand>;

/** `replaced` means that a later app of the same server has offered its tools. */
export const NextErrand = z.object({ errand: z.optional(Errand), replaced: z.optional(z.boolean()) });
export type NextErrand = z.infer<typeof NextErrand>;
