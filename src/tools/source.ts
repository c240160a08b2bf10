import type { JsonObject } from '../base/json.ts';
import type { ToolPolicy } from '../config/agent.ts';
import type { FieldValue } from '../protocol/questions.ts';

export interface ToolDefinition {
  /** As its source knows it, without the namespace. */
  name: string;
  title?: string;
  description: string;
  /** As the source gave it, since calls are validated against the original. */
  inputSchema: JsonObject;
  /** The source's own claim. */
  readOnly: boolean;
  /** Its own claim that it may delete or overwrite. */
  destructive?: boolean;
  /** The `ui://` resource of the MCP App that shows its results. */
  app?: string;
  /** Who may call it, unless both may. */
  onlyFor?: 'model' | 'app';
  /** An open app offers it, and it runs in the page. */
  inPage?: boolean;
}

export type Content = (
  | { type: 'text'; text: string }
  /** An image, audio or binary resource. `data` is base64. */
  | { type: 'binary'; mediaType: string; data: string }
  | { type: 'link'; uri: string; name?: string; description?: string; mediaType?: string }
) & {
  /** Who it is for, if its source says that it is not for both. */
  onlyFor?: 'user' | 'model';
};

export interface ToolResult {
  /** False when the tool ran and reported an error. */
  ok: boolean;
  content: Content[];
  structured?: unknown;
  /** Its data was meant for the model, so only the display operations in it are shown. */
  isPrivate?: boolean;
  /** The result as it was sent, if its server has an app to read it. */
  whole?: JsonObject;
}

export type InputRequest =
  { kind: 'form'; message: string; schema: JsonObject } | { kind: 'url'; message: string; url: string };

export interface InputResponse {
  action: 'accept' | 'decline' | 'cancel';
  content?: Record<string, FieldValue>;
}

export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

export interface CallContext {
  /** The gate owns the deadline and aborts this when it passes. A source sets no timer on a call. */
  signal: AbortSignal;
  progress(update: Progress): void;
  /** Asks the person. The deadline waits meanwhile. */
  ask(request: InputRequest): Promise<InputResponse>;
}

/** One MCP server, or one webhook, as one conversation sees it. Only the gate may call it. */
export interface ToolSource {
  /** The namespace it would like: the entry's name, else the server's own, else its host or command. */
  readonly name: string;
  /** Where its tools really run (a URL or command line), so that a grant cannot pass to a namesake. */
  readonly identity: string;
  /** It is replaced when the operator changes the entry. */
  policy: ToolPolicy;
  /** Resolves when the first attempt to connect has ended, either way. Never rejects. */
  readonly settled: Promise<void>;
  /** Why it cannot be used at present, for the operator. */
  readonly fault: string | undefined;
  readonly instructions: string | undefined;
  /**
   * The last known tools, before the allow-list; the same array until they change. Waits for a
   * refresh that the server has announced, but never for a connection.
   */
  tools(): Promise<readonly ToolDefinition[]>;
  /**
   * Never sends a call twice unless the first is known not to have run. Throws a `CompereError`
   * that names the real cause. It is a `ServerFault` unless it is the tool's own answer.
   */
  call(tool: string, args: JsonObject, context: CallContext): Promise<ToolResult>;
  /** The answer to `resources/read`, as it was sent. Only an MCP server has this. */
  readResource?(uri: string, context: CallContext): Promise<JsonObject>;
  /** Credentials that it holds, which the gate blanks out of whatever comes back. */
  secrets(): readonly string[];
  close(): Promise<void>;
}

/** The text of a result that the model, or its code, may read. */
export function textsForModel({ content }: ToolResult): string[] {
  return content.flatMap((item) => (item.type === 'text' && item.onlyFor !== 'user' ? item.text : []));
}

/** The part of an entry that can change while its connection stays open. */
export function policyOf({
  origin,
  allowedTools,
  approval,
  timeout,
  fixedArguments,
  showData,
}: ToolPolicy): ToolPolicy {
  return { origin, allowedTools, approval, timeout, fixedArguments, showData };
}
