import type { PageCall, PageResult } from '../../src/protocol/page.ts';
import type { Memory } from './tab-memory.ts';

/** A site's own script may come a little after ours. */
const REGISTRATION_MS = 2000;
const REMEMBERED_CALLS = 64;
/** As `MAX_PAGE_TEXT`. The widget's script imports only types, so that it stays small. */
const LONGEST_TEXT = 16_000;

/** `data` is the rest of what the tool returned beside `operation`. Treat it as you would any outside input. */
export type OperationHandler = (
  data: Record<string, unknown>,
  source: { tool: string; call: string },
) => unknown;

/** Runs one of the agent's `page_tools`. What it returns, or throws, goes to the model. */
export type ToolHandler = (args: Record<string, unknown>) => unknown;

/** What a tab has done. A call is written here before it runs, so that no later page runs it again. */
export interface Journal {
  tab: string;
  results: PageResult[];
  /** The operations that some page of the site has registered. */
  operations: string[];
}

/** Does what a conversation asks of the page, each thing once, however often it is asked and on whichever page. */
export class PageActions {
  readonly #memory: () => Memory<Journal>;
  readonly #handlers = {
    tool: new Map<string, OperationHandler>(),
    operation: new Map<string, OperationHandler>(),
  };
  readonly #running = new Map<string, Promise<PageResult>>();
  readonly #registrations = new EventTarget();

  constructor(memory: () => Memory<Journal>) {
    this.#memory = memory;
  }

  /** Names this tab's journal to the server. */
  get tab(): string {
    return this.#update(() => ({})).tab;
  }

  /** Returns the way to undo it. */
  add(kind: PageCall['kind'], name: string, handler: OperationHandler): () => void {
    const handlers = this.#handlers[kind].set(name, handler);
    if (kind === 'operation')
      this.#update(({ operations }) => ({ operations: [...new Set([...operations, name])] }));
    this.#registrations.dispatchEvent(new Event(`${kind} ${name}`));
    return () => void (handlers.get(name) === handler && handlers.delete(name));
  }

  /** Results may hold the last person's details. */
  forget(): void {
    this.#update(() => ({ results: [] }));
  }

  run(call: PageCall): Promise<PageResult> {
    const running =
      this.#running.get(call.id) ?? this.#run(call).finally(() => this.#running.delete(call.id));
    this.#running.set(call.id, running);
    return running;
  }

  async #run({
    id,
    kind,
    name,
    data,
    source = { tool: `page/${name}`, call: id },
  }: PageCall): Promise<PageResult> {
    const earlier = () =>
      this.#memory()
        .get()
        ?.results.find((result) => result.id === id);
    if (!earlier() && !this.#handlers[kind].has(name)) {
      await new Promise((resolve) => {
        this.#registrations.addEventListener(`${kind} ${name}`, resolve, { once: true });
        setTimeout(resolve, REGISTRATION_MS);
      });
    }
    // This page may have been in the back/forward cache meanwhile, and another may have done it.
    const done = earlier();
    if (done) return done;
    const record = (outcome: PageResult['outcome'], text = '') => {
      const result = {
        id,
        outcome,
        text: text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT - 1)}…` : text,
      };
      this.#update(({ results }) => ({
        results: [...results.filter((other) => other.id !== id), result].slice(-REMEMBERED_CALLS),
      }));
      return result;
    };
    const handler = this.#handlers[kind].get(name);
    if (!handler)
      return record(
        kind === 'tool' || this.#memory().get()?.operations.includes(name) ? 'unhandled' : 'ignored',
      );
    record('unknown');
    let value: unknown;
    try {
      value = await handler(data, source);
    } catch (error) {
      return record('failed', error instanceof Error ? error.message : String(error));
    }
    return record('done', kind === 'tool' ? asText(value) : '');
  }

  #update(change: (journal: Journal) => Partial<Journal>): Journal {
    const memory = this.#memory();
    const before = memory.get() ?? {
      tab: crypto.getRandomValues(new Uint32Array(2)).join('-'),
      results: [],
      operations: [],
    };
    const after = { ...before, ...change(before) };
    memory.set(after);
    return after;
  }
}

/** The work is done by now, so a value that JSON cannot write must not make it a failure. */
function asText(value: unknown): string {
  try {
    return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
  } catch {
    return '';
  }
}
