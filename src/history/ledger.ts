import type { JsonObject } from '../base/json.ts';
import type { EndReason } from '../protocol/events.ts';
import { RUN_CODE } from '../reasoning/rlm.ts';
import { Evidence } from './evidence.ts';
import type { Fact, Fold } from './facts.ts';

/** More than a client keeps waiting. */
const RECEIPTS_KEPT = 64;

/** A call that may have changed something, of which no reply has told the person. */
export interface UntoldCall {
  tool: string;
  arguments: JsonObject;
  /** If not, it is still running or its outcome is unknown. */
  isDone: boolean;
}

/** What is open in a conversation, and which names are taken. */
export class Ledger implements Fold {
  lastReply = 0;
  /** Set if the last fact is the conversation's end. */
  ending: EndReason | undefined;
  /** Of results that were too long for the model. */
  readonly handles = new Set<string>();
  /** The definitions of the tools that are allowed for this conversation, by grant key. */
  readonly granted = new Map<string, string>();
  readonly evidence = new Evidence();
  #openReply: number | undefined;
  readonly #callIds = new Set<string>();
  /** The tool of each call that put something on the screen, until that is known to have failed. */
  readonly #shown = new Map<string, string>();
  readonly #openCalls = new Map<
    string,
    { tool: string; arguments: JsonObject; started: boolean; app?: string }
  >();
  readonly #untold = new Map<string, UntoldCall>();
  /** The call that each is about. */
  readonly #openQuestions = new Map<string, string>();
  /** By topic, the display operations for which the page has yet to answer. */
  readonly #inPage = new Map<string, { call: string; at: number; text: string }>();
  #receipts: string[] = [];
  #owesReply = false;

  /** Whether a call has been sent, and is not waiting for the person. */
  get isCalling(): boolean {
    const asking = [...this.#openQuestions.values()];
    // Code waits for the questions of the calls that it makes.
    const waits = (call: string, tool: string) =>
      tool === RUN_CODE ? asking.length > 0 : asking.includes(call);
    return [...this.#openCalls].some(([call, { tool, started }]) => started && !waits(call, tool));
  }

  /** What the person would be left waiting for if it stopped here. */
  get unfinished(): 'call' | 'reply' | undefined {
    const calls = this.runningCalls();
    if (calls.some(({ started }) => started)) return 'call';
    return this.#owesReply || calls.length > 0 ? 'reply' : undefined;
  }

  get untoldCalls(): UntoldCall[] {
    return [...this.#untold.values()];
  }

  hasReceipt(receipt: string): boolean {
    return this.#receipts.includes(receipt);
  }

  hasCall(id: string): boolean {
    return this.#callIds.has(id);
  }

  shownBy(call: string): string | undefined {
    return this.#shown.get(call);
  }

  /** Those that an app made for itself are left out. */
  runningCalls(): { call: string; tool: string; started: boolean }[] {
    return [...this.#openCalls].flatMap(([call, { tool, started, app }]) =>
      app ? [] : [{ call, tool, started }],
    );
  }

  apply(fact: Fact): void {
    this.ending = fact.type === 'ended' ? fact.reason : undefined;
    this.evidence.apply(fact);
    switch (fact.type) {
      case 'user_said':
      case 'news_raised':
        this.#owesReply = true;
        return;
      case 'received':
        this.#receipts = [...this.#receipts, fact.receipt].slice(-RECEIPTS_KEPT);
        return;
      case 'model_wrote':
        this.#openReply = this.lastReply = fact.reply;
        return;
      case 'reply_ended':
        this.lastReply = fact.reply;
        this.#openReply = undefined;
        this.#owesReply = false;
        for (const call of fact.outcome === 'interrupted' ? [] : this.#untold.keys()) {
          if (!this.#openCalls.has(call)) this.#untold.delete(call);
        }
        return;
      case 'tool_requested':
        if (fact.by) this.#openReply = this.lastReply = fact.by.reply;
        this.#callIds.add(fact.call);
        this.#openCalls.set(fact.call, {
          tool: fact.tool,
          arguments: fact.arguments,
          started: false,
          app: fact.app,
        });
        return;
      case 'tool_started': {
        const call = this.#openCalls.get(fact.call);
        if (!call) return;
        call.started = true;
        if (!fact.readOnly && !call.app) this.#untold.set(fact.call, { ...call, isDone: false });
        return;
      }
      case 'tool_settled':
        this.#openCalls.delete(fact.call);
        if (fact.ok) Object.assign(this.#untold.get(fact.call) ?? {}, { isDone: true });
        else if (fact.failure !== 'unknown') this.#untold.delete(fact.call);
        if (fact.handle) this.handles.add(fact.handle);
        if (fact.displays.length > 0) this.#shown.set(fact.call, fact.tool);
        for (const [at, display] of fact.displays.entries()) {
          if (display.operation !== 'custom') continue;
          const text = `${fact.tool} asked the user's page for ${display.name}. It is not known whether that was done.`;
          this.#inPage.set(`${fact.call} ${at}`, { call: fact.call, at, text });
        }
        return;
      case 'page_answered':
        this.#inPage.delete(`${fact.call} ${fact.at}`);
        return;
      case 'granted':
        this.granted.set(fact.key, fact.definition);
        return;
      case 'ended':
        this.granted.clear();
        this.#inPage.clear();
        return;
      case 'noted':
        this.#shown.delete(fact.topic);
        return;
      case 'question_asked':
        this.#openQuestions.set(fact.id, fact.call);
        return;
      case 'question_closed':
        this.#openQuestions.delete(fact.id);
        return;
    }
  }

  /** The facts that close whatever an owner that died left open. No call is tried again. */
  looseEnds(): Fact[] {
    const facts: Fact[] = [...this.#openQuestions.keys()].map((id) => ({ type: 'question_closed', id }));
    for (const [call, { tool, started }] of this.#openCalls) {
      const text = started
        ? 'Compere stopped while this call was running. It is not known whether it took effect.'
        : 'Compere stopped before this call was sent. It did not run.';
      facts.push({
        type: 'tool_settled',
        call,
        tool,
        ok: false,
        failure: started ? 'unknown' : undefined,
        text,
        displays: [],
        ms: 0,
      });
    }
    for (const [topic, { call, at, text }] of this.#inPage)
      facts.push({ type: 'page_answered', call, at }, { type: 'noted', topic, text, urgent: false });
    if (this.#openReply !== undefined) {
      facts.push({ type: 'reply_ended', reply: this.#openReply, outcome: 'failed' });
    }
    return facts;
  }
}
