import { randomUUID } from 'node:crypto';
import { type Deferred, deferred, onAbort, until } from '../../base/abort.ts';
import type { Clock, Ms } from '../../base/clock.ts';
import { CompereError } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import type { Errand } from '../../protocol/apps.ts';
import { readResult } from '../mcp/results.ts';
import { readTools } from '../mcp/tool-list.ts';
import type { ToolDefinition, ToolResult } from '../source.ts';

const MOST_TOOLS = 32;
const LONGEST_LIST = 32_000;
/** Shorter than the time for which proxies let a request stand. */
const LONGEST_WAIT: Ms = 20_000;
/** A page that has not asked again by then is gone. */
const LAPSE: Ms = 10_000;

const CLOSED = {
  isError: true,
  content: [{ type: 'text', text: 'The app was closed before it answered.' }],
};

/** The tools that an open app offers to the model. The page collects their calls, as errands. */
export class PageTools {
  /** The call that showed the app. */
  readonly call: string;
  readonly definitions: readonly ToolDefinition[];
  isOpen = true;

  readonly #clock: Clock;
  readonly #waiting = new Set<Errand>();
  readonly #unanswered = new Map<string, Deferred<JsonObject>>();
  #wake = () => {};
  #cancelLapse = () => {};

  constructor(call: string, listed: JsonObject[], clock: Clock) {
    if (listed.length > MOST_TOOLS || JSON.stringify(listed).length > LONGEST_LIST) {
      throw new CompereError('usage', `An app may offer ${MOST_TOOLS} tools, in ${LONGEST_LIST} characters.`);
    }
    this.call = call;
    this.#clock = clock;
    this.definitions = [...readTools(listed, false, ignore).values()]
      .filter(({ definition }) => definition.onlyFor !== 'app')
      .map(({ definition: { app: _, ...definition } }) => ({
        ...definition,
        description: `In the app on the user's screen: ${definition.description}`,
        onlyFor: 'model',
        inPage: true,
      }));
    this.#expectPage();
  }

  async run(name: string, args: JsonObject, signal: AbortSignal): Promise<ToolResult> {
    if (!this.isOpen) return readResult(CLOSED, ignore);
    const errand = { id: randomUUID(), name, arguments: args };
    const answer = deferred<JsonObject>();
    this.#unanswered.set(errand.id, answer);
    this.#waiting.add(errand);
    this.#wake();
    try {
      return readResult(await until(answer.promise, signal), ignore);
    } finally {
      this.#unanswered.delete(errand.id);
      this.#waiting.delete(errand);
    }
  }

  /** `hungUp` aborts when the page drops the request, which withdraws the tools. */
  async next(hungUp: AbortSignal): Promise<Errand | undefined> {
    this.#wake();
    if (this.#waiting.size === 0) {
      const woken = deferred();
      this.#wake = woken.resolve;
      this.#cancelLapse();
      const cancel = this.#clock.after(LONGEST_WAIT, woken.resolve);
      const stop = onAbort(hungUp, () => this.close());
      await woken.promise;
      cancel();
      stop();
    }
    if (!this.isOpen) return undefined;
    this.#expectPage();
    const [errand] = this.#waiting;
    if (errand) this.#waiting.delete(errand);
    return errand;
  }

  answer(id: string, result: JsonObject): void {
    this.#unanswered.get(id)?.resolve(result);
  }

  close(): void {
    this.isOpen = false;
    this.#cancelLapse();
    this.#wake();
    for (const answer of this.#unanswered.values()) answer.resolve(CLOSED);
  }

  #expectPage(): void {
    this.#cancelLapse();
    this.#cancelLapse = this.#clock.after(LAPSE, () => this.close());
  }
}

function ignore(): void {}
