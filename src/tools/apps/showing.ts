import { createHash } from 'node:crypto';
import type { JsonObject } from '../../base/json.ts';
import type { Log } from '../../history/log.ts';
import type { AppCall, SavedApp } from '../../protocol/apps.ts';
import { clip } from '../clip.ts';
import { type Presentation, present } from '../presentation.ts';
import { type ToolDefinition, type ToolResult, textsForModel } from '../source.ts';

const LONGEST_TITLE = 200;
const LONGEST_FALLBACK = 20_000;
const LONGEST_LOGGED = 500;

/** What is kept of a call that showed an app, so that the app can be opened again. */
export interface Showing extends Omit<AppCall, 'saved'> {
  /** `server/tool`. */
  name: string;
  uri: string;
}

/** Presents a result as usual, after the tool's app if it has one. */
export function presentWithApp(
  result: ToolResult,
  request: { call: string; tool: string; arguments: JsonObject },
  { app: uri, name, title, description, inputSchema, inPage }: ToolDefinition,
  { hasScreen, showsData }: { hasScreen: boolean; showsData: boolean },
): Presentation {
  const text = textsForModel(result).join('\n');
  // Anything shown for an app's own tool would take that app's place on the stage.
  if (inPage) return { displays: [], blobs: [], text: text || (JSON.stringify(result.structured) ?? '') };
  if (!uri || !result.ok || !result.whole) return present(result, showsData);
  // Where the app can appear, structured content is its data, and the text is the model's.
  const rest = present(hasScreen && text ? { ...result, structured: undefined } : result, showsData);
  const showing: Showing = {
    name: request.tool,
    uri,
    tool: { name, title, description, inputSchema },
    arguments: request.arguments,
    result: forApp(result.whole),
    text: clip(textForUser(result), LONGEST_FALLBACK),
  };
  const notice = hasScreen && "[An interactive app is opening on the user's screen to show this]";
  return {
    displays: [{ operation: 'show_app', title: title && clip(title, LONGEST_TITLE) }, ...rest.displays],
    blobs: [asBlob(blobId('app', request.call), showing), ...rest.blobs],
    text: [notice, rest.text].filter(Boolean).join('\n'),
  };
}

/** The result of an app's own call goes to that app alone. The log keeps the start of its text. */
export function presentToApp(result: ToolResult, budget: number): Presentation {
  return {
    displays: [],
    blobs: [],
    text: clip(textsForModel(result).join('\n'), Math.min(budget, LONGEST_LOGGED)),
  };
}

export function findShowing(log: Log, call: string): Promise<Showing | undefined> {
  return readBlob(log, blobId('app', call));
}

/** It replaces what the app saved before, so an app that saves often takes no more room. */
export function save(log: Log, call: string, saved: SavedApp): Promise<void> {
  log.append({ type: 'app_saved', call }, [asBlob(blobId('saved', call), saved)]);
  return log.stored();
}

export async function findSaved(log: Log, call: string): Promise<SavedApp> {
  return (await readBlob<SavedApp>(log, blobId('saved', call))) ?? { view: null, storage: {} };
}

/** An app's library refuses a result without a list of content. */
export function forApp({ resultType: _, ...whole }: JsonObject): JsonObject {
  return { ...whole, content: Array.isArray(whole.content) ? whole.content : [] };
}

function textForUser({ content }: ToolResult): string {
  return content
    .flatMap((item) => (item.type === 'text' && item.onlyFor !== 'model' ? item.text : []))
    .join('\n');
}

function asBlob(id: string, value: object) {
  return { id, mediaType: 'application/json', data: Buffer.from(JSON.stringify(value)) };
}

async function readBlob<Value>(log: Log, id: string): Promise<Value | undefined> {
  const blob = await log.blob(id);
  return blob && JSON.parse(new TextDecoder().decode(blob.data));
}

function blobId(kind: 'app' | 'saved', call: string): string {
  return `${kind}-${createHash('sha256').update(call).digest('hex').slice(0, 16)}`;
}
