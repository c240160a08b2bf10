import type { Warn } from '../base/errors.ts';
import type { Flow } from '../base/flow.ts';
import type { Fetch } from '../base/http.ts';

export interface Socket {
  send(data: string | Uint8Array): void;
  /** The server's messages. However the connection ends, this throws an error that says how. */
  messages: Flow<string>;
}

/** The one way to open a WebSocket. It lasts until `signal` aborts. A refusal comes as the server's answer. */
export type OpenSocket = (
  url: URL,
  headers: Record<string, string>,
  signal: AbortSignal,
) => Promise<Socket | { status: number; body: string }>;

/** One download, install or conversion, as the user watches it. */
export interface Task {
  /** Bytes done so far. */
  update(done: number): void;
  end(): void;
}

/** What anything that fetches a model or an engine is given. */
export interface AssetContext {
  /** The per-user cache. It lies outside the home, so that a new home downloads nothing again. */
  cache: string;
  /** A folder that the user filled with model files. It is looked in first. */
  modelsFolder?: string;
  /** The Hugging Face endpoint, and the user's token for it. */
  hub: { url: string; token?: string };
  fetch: Fetch;
  openSocket: OpenSocket;
  warn: Warn;
  /** `total` is in bytes, when it is known. */
  task(label: string, total?: number): Task;
  signal: AbortSignal;
}

/** A file on Hugging Face, pinned by its content. */
export interface HubFile {
  repo: string;
  revision: string;
  path: string;
  sha256: string;
  bytes: number;
}
