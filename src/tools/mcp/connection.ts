import { isDeepStrictEqual } from 'node:util';
import { ProtocolError, ProtocolErrorCode, type RequestId } from '@modelcontextprotocol/client';
import { until } from '../../base/abort.ts';
import { sleep } from '../../base/clock.ts';
import { CompereError } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import { ServerFault } from '../failures.ts';
import type { CallContext, InputResponse, ToolResult } from '../source.ts';
import { Catalog } from './catalog.ts';
import { withDeadline } from './deadline.ts';
import { answerAll, elicit, requiredPages, visit } from './elicitation.ts';
import { HttpFault, isTimeout, RpcFault, Undelivered, undelivered } from './faults.ts';
import type { LinkKind, LinkServices } from './link.ts';
import { type OpenCall, OpenCalls } from './open-calls.ts';
import { UNSUPPORTED_VERSION } from './probe.ts';
import { readResult } from './results.ts';
import type { Method, Session } from './session.ts';

const MOST_ROUNDS = 20;
const MOST_OPEN_QUESTIONS = 64;
/** The pause before a server that is not ready, and asks nothing, is tried again. */
const POLL_MS = 250;
const HEADER_MISMATCH = -32020;
/** A server that does one thing at a time has this long to finish a call that has timed out. */
const HUNG_AFTER_MS = 30_000;

export interface ServerFacts {
  name: string | undefined;
  instructions: string | undefined;
  transport: LinkKind;
  revision: string | undefined;
}

/** The tools of one live session, and the calls to them. */
export class Connection {
  readonly catalog: Catalog;
  readonly facts: ServerFacts;
  /** Resolves when it takes no more calls. */
  readonly lost: Promise<CompereError>;

  readonly #session: Session;
  readonly #services: LinkServices;
  readonly #calls: OpenCalls;
  readonly #life = new AbortController();
  /** For each question of the server's that is about to be handled, the call on whose stream it came. */
  readonly #streams = new Map<unknown, RequestId>();
  #openQuestions = 0;
  #isSuspect = false;
  #closing: Promise<void> | undefined;

  constructor(session: Session, services: LinkServices) {
    const { client, link } = session;
    this.#session = session;
    this.#services = services;
    this.#calls = new OpenCalls(services.clock);
    this.catalog = new Catalog(session, services, this.#life.signal);
    this.lost = session.lost;
    this.facts = {
      name: client.getServerVersion()?.name || undefined,
      instructions: client.getInstructions(),
      transport: link.kind,
      revision: client.getNegotiatedProtocolVersion(),
    };
    session.onquestion = (id, during) => this.#streams.set(id, during);
    // A handler of its own would make the client refuse every form that is not perfectly written.
    client.fallbackRequestHandler = async ({ id, method, params }, { mcpReq }) => {
      if (method === 'elicitation/create') return { ...(await this.#answer(id, params, mcpReq.signal)) };
      throw new ProtocolError(ProtocolErrorCode.MethodNotFound, 'Method not found');
    };
  }

  get usable(): boolean {
    return !this.#session.fault;
  }

  async call(name: string, args: JsonObject, owner: object, context: CallContext): Promise<ToolResult> {
    const { warn } = this.#services;
    const call = await this.#calls.begin(name, owner, context);
    try {
      const tool = this.catalog.find(name);
      if (!tool) throw new CompereError('failed', `The server has no tool named "${name}".`);
      if ('run' in tool) return await tool.run(args, this.#converse.bind(this, call, {}), warn);
      const whole = await this.#callListed(call, args);
      return {
        ...readResult(whole, warn),
        ...(this.catalog.definitions.some(({ app }) => app) && { whole }),
      };
    } finally {
      this.#end(call);
    }
  }

  async readResource(uri: string, owner: object, context: CallContext): Promise<JsonObject> {
    const call = await this.#calls.begin('resources/read', owner, context);
    try {
      return await this.#converse(call, {}, 'resources/read', { uri });
    } finally {
      this.#end(call);
    }
  }

  /** Closes it once the calls that are under way have settled. */
  async retire(): Promise<void> {
    await this.#calls.drained();
    await this.close();
  }

  close(): Promise<void> {
    this.#life.abort();
    return (this.#closing ??= this.#session.close());
  }

  /** A call that is turned away for its headers has not run. The tool may have come to want others. */
  async #callListed(call: OpenCall, args: JsonObject): Promise<JsonObject> {
    const params = { name: call.tool, arguments: args };
    const headers = this.catalog.headersFor(call.tool, args);
    try {
      return await this.#converse(call, headers, 'tools/call', params);
    } catch (error) {
      if (!(error instanceof RpcFault && error.rpcCode === HEADER_MISMATCH)) throw error;
      this.catalog.changed();
      await until(this.catalog.current(), call.context.signal);
      const wanted = this.catalog.headersFor(call.tool, args);
      if (isDeepStrictEqual(wanted, headers)) throw error;
      return this.#converse(call, wanted, 'tools/call', params);
    }
  }

  #end(call: OpenCall): void {
    this.#calls.end(call);
    if (isTimeout(call.context.signal.reason) && !this.#isSuspect) void this.#checkForLife();
  }

  /** Any answer will do. It asks for the tools because the 2026 revision has no ping. */
  async #checkForLife(): Promise<void> {
    this.#isSuspect = true;
    const ask = (signal: AbortSignal) => this.#session.request('tools/list', {}, { signal });
    await withDeadline(this.#services.clock, HUNG_AFTER_MS, this.#life.signal, ask).catch((error) => {
      if (isTimeout(error))
        this.#session.lose(new CompereError('timeout', 'The server has stopped answering.'));
    });
    this.#isSuspect = false;
  }

  /** Sends a request, and again with the answers for as long as the server says that it needs some. */
  async #converse(call: OpenCall, headers: Record<string, string>, method: Method, params: JsonObject) {
    const { context } = call;
    const { signal } = context;
    const options = {
      signal,
      headers,
      relatedRequestId: call.id,
      onprogress: ({ progress, total, message }: Parameters<CallContext['progress']>[0]) =>
        context.progress({ progress, total, message }),
    };
    let answers: JsonObject = {};
    for (let round = 0; round < MOST_ROUNDS; round++) {
      let result: JsonObject;
      try {
        result = await this.#session.request(method, { ...params, ...answers }, options);
      } catch (error) {
        if (signal.aborted) throw error;
        const pages = requiredPages(error);
        if (pages.length === 0) throw this.#verdict(error, round > 0);
        await visit(pages, context);
        continue;
      }
      if (result.resultType !== 'input_required') return result;
      const inputResponses = await answerAll(result.inputRequests, context);
      if (!inputResponses) await sleep(this.#services.clock, POLL_MS, signal);
      answers = { inputResponses, requestState: result.requestState };
    }
    const message = `The server still wanted more input after ${MOST_ROUNDS} rounds.`;
    throw new ServerFault('failed', message, { mayHaveRun: true });
  }

  /** What a failed request means for the call: that it did not run, that it failed, or that nobody knows. */
  #verdict(error: unknown, begun: boolean): unknown {
    if (!(error instanceof CompereError)) return error;
    if (error instanceof RpcFault) {
      if (error.rpcCode !== UNSUPPORTED_VERSION) return error;
      this.#session.lose(error);
      return begun ? error : undelivered(error);
    }
    const turnedAway =
      error.code === 'unauthorized' || (error instanceof HttpFault && error.code === 'refused');
    if (turnedAway || (error instanceof Undelivered && !begun)) return error;
    const message = `${error.message} The outcome is unknown: the call may have run.`;
    return new ServerFault(error.code, message, { mayHaveRun: true });
  }

  /** Answers a question that came as a request, which is how they come before 2026. */
  async #answer(id: RequestId, params: unknown, withdrawn: AbortSignal): Promise<InputResponse> {
    const during = this.#streams.get(id);
    this.#streams.delete(id);
    if (this.#openQuestions >= MOST_OPEN_QUESTIONS) return { action: 'cancel' };
    this.#openQuestions++;
    const call = during === undefined ? await this.#calls.asker() : this.#calls.get(during);
    try {
      if (withdrawn.aborted) return { action: 'cancel' };
      if (call) return await elicit(params, call.context);
      this.#services.warn('It asked a question that could not be tied to one call, so it was cancelled.');
      return { action: 'cancel' };
    } catch {
      return { action: 'cancel' };
    } finally {
      this.#openQuestions--;
      if (call && during === undefined) call.questions--;
    }
  }
}
