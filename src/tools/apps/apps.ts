import { randomUUID } from 'node:crypto';
import { onAbort, until } from '../../base/abort.ts';
import { Allowance } from '../../base/allowance.ts';
import type { Ms } from '../../base/clock.ts';
import { CompereError, messageOf, type Warn } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import { isDeeperThan } from '../../base/json.ts';
import { redact } from '../../base/redaction.ts';
import type { AppPage, AppRequest, NextErrand } from '../../protocol/apps.ts';
import type { Role } from '../../protocol/events.ts';
import type { Catalogue } from '../catalogue.ts';
import { describeFailure, ServerFault } from '../failures.ts';
import type { Gate } from '../gate.ts';
import { withDeadline } from '../mcp/deadline.ts';
import { AppServer } from './app-server.ts';
import { AppNotes, type NotesOptions } from './notes.ts';
import { mayRead, readPage } from './resources.ts';
import { findSaved, findShowing, forApp, type Showing, save } from './showing.ts';

const DEEPEST_REQUEST = 64;
/** For all that the apps of one conversation ask of their servers. */
const REQUESTS = { burst: 60, interval: 200 };
const MOST_UNDER_WAY = 16;
/** An app that asks in a loop must leave the person time to close it. */
const QUIET_AFTER_DENIAL: Ms = 10_000;

interface AppsOptions extends NotesOptions {
  catalogue: Catalogue;
  gate: Gate;
  role: Role;
  warn: Warn;
}

type App = Pick<Showing, 'name' | 'uri'> & { call: string };

/** Answers what the page asks for the MCP Apps of one conversation. */
export class Apps {
  readonly #options: AppsOptions;
  readonly #notes: AppNotes;
  readonly #requests: Allowance;
  readonly #known = new Map<string, App>();
  /** By tool: until when apps may not ask for it again. */
  readonly #quiet = new Map<string, Ms>();
  #underWay = 0;

  constructor(options: AppsOptions) {
    this.#options = options;
    this.#notes = new AppNotes(options);
    this.#requests = new Allowance(options.clock, REQUESTS);
  }

  /** Throws a `CompereError` that is fit for the app to read. `hungUp` aborts if the page stops waiting. */
  async answer(request: AppRequest, hungUp: AbortSignal): Promise<object> {
    if (isDeeperThan(DEEPEST_REQUEST, request)) {
      throw new CompereError('usage', `The request is nested more than ${DEEPEST_REQUEST} deep.`);
    }
    const app = await this.#find(request.call);
    switch (request.type) {
      case 'get_call':
        return { ...(await this.#showing(app.call)), saved: await findSaved(this.#options.log, app.call) };
      case 'get_page':
        return this.#limited(() => this.#page(app));
      case 'call_tool':
        return this.#limited(() => this.#callTool(app, request.name, request.arguments, hungUp));
      case 'read_resource':
        return this.#limited(() => this.#readResource(app, request.uri));
      case 'next_errand':
        return this.#nextErrand(app, hungUp);
      case 'offer_tools':
        (await this.#serverOf(app)).offer(app.call, request.tools);
        break;
      case 'errand_done':
        (await this.#serverOf(app)).page?.answer(request.id, request.result);
        break;
      case 'started':
        this.#notes.started(app, request.ok);
        break;
      case 'toggled':
        await this.#limited(async () => this.#notes.toggled(app, request.isOpen));
        break;
      case 'blocked':
        this.#notes.blocked(app);
        break;
      case 'save':
        await this.#limited(() => save(this.#options.log, app.call, request.saved));
        break;
      case 'update_context':
        this.#notes.state(app, request);
        break;
      case 'message':
        this.#notes.message(app, request);
    }
    return {};
  }

  async #find(call: string): Promise<App> {
    let app = this.#known.get(call);
    if (!app) {
      const { name, uri } = await this.#showing(call);
      this.#known.set(call, (app = { call, name, uri }));
    }
    if (this.#options.signal.aborted) throw new CompereError('refused', 'The conversation has ended.');
    return app;
  }

  async #showing(call: string): Promise<Showing> {
    const showing = await findShowing(this.#options.log, call);
    if (!showing) throw new CompereError('usage', 'That call showed no app.');
    return showing;
  }

  /** A conversation that was resumed may not have listed its tools yet. */
  async #serverOf({ name }: App): Promise<AppServer> {
    const { catalogue } = this.#options;
    if (!catalogue.find(name)) await catalogue.settled().then(() => catalogue.offer());
    const source = catalogue.find(name)?.source;
    if (source instanceof AppServer) return source;
    throw new CompereError('failed', `The tool ${name} is no longer available.`);
  }

  async #limited<T>(work: () => Promise<T>): Promise<T> {
    if (this.#underWay >= MOST_UNDER_WAY || !this.#requests.take()) {
      throw new CompereError('refused', 'The app is asking too much at once. Try again in a moment.');
    }
    this.#underWay++;
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof ServerFault)) throw error;
      throw new CompereError(error.code, describeFailure(error, this.#options.role).text);
    } finally {
      this.#underWay--;
    }
  }

  async #page(app: App): Promise<AppPage> {
    try {
      return readPage(await this.#readResource(app, app.uri));
    } catch (error) {
      this.#options.warn(`The app of ${app.name} could not be read. ${messageOf(error)}`);
      throw error;
    }
  }

  async #callTool(app: App, name: string, args: JsonObject, hungUp: AbortSignal): Promise<JsonObject> {
    const { gate, clock, signal } = this.#options;
    const server = await this.#serverOf(app);
    const tool = app.name.slice(0, app.name.indexOf('/') + 1) + name;
    if (clock.now() < (this.#quiet.get(tool) ?? 0)) return failure('The user has just refused this tool.');
    signal.throwIfAborted();
    const call = `app_${randomUUID()}`;
    const outcome = gate.call({ call, tool, arguments: args, app: app.call }, server);
    const stop = onAbort(hungUp, () => gate.cancel(call));
    const { result, text, failure: kind } = await outcome.finally(stop);
    const denied = kind === 'denied';
    if (denied) this.#quiet.set(tool, clock.now() + QUIET_AFTER_DENIAL);
    if (result) return forApp(result.whole ?? { content: result.content, isError: !result.ok });
    return failure(denied ? 'The user did not allow this call.' : text);
  }

  async #readResource(app: App, uri: string): Promise<JsonObject> {
    const { catalogue, clock, signal: life } = this.#options;
    const server = await this.#serverOf(app);
    if (!mayRead(uri, server.policy)) {
      throw new CompereError(
        'refused',
        "Reading this resource needs read_resource in the server's allowed_tools.",
      );
    }
    const { contents } = await withDeadline(clock, server.policy.timeout * 1000, life, (signal) =>
      until(
        server.readResource(uri, { signal, progress() {}, ask: async () => ({ action: 'decline' }) }),
        signal,
      ),
    );
    return redact({ contents }, catalogue.secrets());
  }

  async #nextErrand(app: App, hungUp: AbortSignal): Promise<NextErrand> {
    const { page } = await this.#serverOf(app);
    if (!page) throw new CompereError('usage', 'The app has no tools on offer.');
    return page.call === app.call ? { errand: await page.next(hungUp) } : { replaced: true };
  }
}

function failure(text: string): JsonObject {
  return { isError: true, content: [{ type: 'text', text }] };
}
