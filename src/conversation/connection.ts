import { isTimeZone } from '../base/local-time.ts';
import { engineFault } from '../config/engine.ts';
import type { Pcm } from '../hearing/types.ts';
import type { Ledger } from '../history/ledger.ts';
import type { Log } from '../history/log.ts';
import { type Command, hasWords } from '../protocol/commands.ts';
import type { EngineName, LiveEvent, Role } from '../protocol/events.ts';
import type { Playout } from '../speech/playout.ts';
import type { Gate } from '../tools/gate.ts';
import type { Client, ClientSlot } from './client-slot.ts';
import type { Greeting } from './greeting.ts';
import type { HostPage } from './host-page.ts';
import type { IdleWatch } from './idle.ts';
import type { Meter } from './meter.ts';
import type { QuestionDesk } from './questions/desk.ts';
import type { Setup } from './setup.ts';
import type { TurnRunner } from './turn-runner.ts';

/** The parts of a conversation that a client acts on. */
export interface Controls {
  role: Role;
  setup: Setup;
  slot: ClientSlot;
  turns: TurnRunner;
  desk: QuestionDesk;
  gate: Gate;
  playout: Playout;
  idle: IdleWatch;
  greeting: Greeting;
  page: HostPage;
  log: Log;
  ledger: Ledger;
  meter: Meter | undefined;
  /** Aborts when the conversation is over. */
  signal: AbortSignal;
  end(): void;
}

/** Where a client has got to. */
export interface ClientPlace {
  /** The last sequence number that it has seen. */
  after: number;
  /** How far it had played a reply when it lost its last connection. */
  played?: { reply: number; samples: number };
}

/** These store nothing of the visitor's, and so need no terms to have been accepted. */
const BEFORE_TERMS = new Set<Command['type']>([
  'accept_terms',
  'ping',
  'sound',
  'played',
  'keep_alive',
  'end',
]);

/** One client's connection to a conversation. It goes dead when another client takes its place. */
export class Connection {
  readonly #client: Client;
  readonly #controls: Controls;
  #hasGivenZone = false;

  constructor(client: Client, hello: LiveEvent, { after, played }: ClientPlace, controls: Controls) {
    const { slot, playout, turns, desk, log } = controls;
    this.#client = client;
    this.#controls = controls;
    slot.detach('replaced');
    if (played) playout.played(played.reply, played.samples);
    this.#letGo();
    playout.clientJoined(played !== undefined);
    slot.attach(client, hello, log, after).catch((error) => {
      slot.report(error);
      if (slot.has(client)) slot.detach('moved');
    });
    slot.send(turns.stateEvent());
    desk.showForm();
  }

  get isLive(): boolean {
    return this.#controls.slot.has(this.#client) && !this.#controls.signal.aborted;
  }

  command(command: Command): void {
    if (this.isLive && !this.#refuses(command) && this.#affords(command)) this.#obey(command);
  }

  /** Obeys once however often the receipt comes, and resolves to whether that is now stored. */
  async deliver(command: Command, receipt: string): Promise<boolean> {
    const { log, ledger } = this.#controls;
    if (!this.isLive) return false;
    if (!ledger.hasReceipt(receipt) && !this.#refuses(command)) {
      if (!this.#affords(command)) return false;
      if (hasWords(command)) log.append({ type: 'received', receipt });
      else ledger.apply({ type: 'received', receipt });
      this.#obey(command);
    }
    const [{ status }] = await Promise.allSettled([log.stored()]);
    return status === 'fulfilled';
  }

  hear(samples: Pcm): void {
    if (this.isLive && !this.#controls.setup.terms) this.#controls.turns.hear(samples);
  }

  leave(): void {
    if (!this.isLive) return;
    this.#controls.slot.detach();
    this.#letGo();
  }

  #letGo(): void {
    this.#controls.page.calls.setTab(undefined);
    this.#controls.playout.clientLeft();
    this.#controls.turns.microphoneLost();
  }

  #refuses({ type }: Command): boolean {
    const { role, setup, slot } = this.#controls;
    const message =
      (setup.terms && !BEFORE_TERMS.has(type) && "The visitor has not accepted the agent's `terms`.") ||
      // Anyone can send what a page can, so a visitor could otherwise have the presenter promise anything.
      (type === 'say' &&
        role !== 'operator' &&
        !setup.agent.pageSay &&
        'say() needs `page_say: true` in the agent.');
    if (message) slot.send({ type: 'refused', command: type, message });
    return Boolean(message);
  }

  #affords(command: Command): boolean {
    return !hasWords(command) || (this.#controls.meter?.takeTurn() ?? true);
  }

  #obey(command: Command): void {
    const { turns, desk, gate, playout, idle, greeting, page, setup, slot, log, end } = this.#controls;
    switch (command.type) {
      case 'text': {
        const text = command.text.trim();
        if (text) turns.send({ type: 'typed', text });
        return;
      }
      case 'answer':
        return desk.answer(command.id, command.answer);
      case 'fill':
        return desk.fill(command.id, command.values);
      case 'interrupt':
        return turns.send({ type: 'stop_pressed' });
      case 'say':
        return log.append({ type: 'announced', text: command.text, by: 'page' });
      case 'cancel':
        return gate.cancel(command.call);
      case 'microphone_held':
        return turns.microphoneHeld();
      case 'microphone_off':
        return command.cut ? turns.microphoneLost() : turns.microphoneOff();
      case 'played':
        return playout.played(command.reply, command.samples);
      case 'sound': {
        playout.setSound(command.on);
        const text = command.on && greeting.take();
        if (text) turns.send({ type: 'say', text });
        return;
      }
      case 'display_failed':
        return this.#noteFailedDisplay(command.call);
      case 'engine':
        return this.#chooseEngine(command.engine);
      case 'time_zone':
        return this.#setTimeZone(command.zone);
      case 'accept_terms':
        if (setup.terms) log.append({ type: 'terms_accepted', terms: setup.terms });
        return;
      case 'page_ready':
        return page.calls.setTab(command.tab);
      case 'page_result':
        return page.calls.answer(command);
      case 'page_context':
        return page.setContext(command.texts);
      case 'ping':
        return slot.send({ type: 'pong' });
      case 'keep_alive':
        return idle.touch();
      case 'end':
        return end();
    }
  }

  #noteFailedDisplay(call: string): void {
    const { log, ledger } = this.#controls;
    const tool = ledger.shownBy(call);
    const text = `What ${tool} returned did not load, so the user cannot see it. Tell them so.`;
    // With the call as its topic, a failure is told once however often it is reported.
    if (tool) log.append({ type: 'noted', topic: call, text, urgent: true });
  }

  #chooseEngine(engine: EngineName): void {
    const { role, setup, slot, log } = this.#controls;
    if (role !== 'operator') return;
    const fault = setup.agent.mode !== 'ttt' && engineFault({ ...setup.agent, engine });
    if (fault) slot.report(fault);
    else log.append({ type: 'engine_chosen', engine });
  }

  /** It is taken once for each connection, so that it cannot be used to fill the log. */
  #setTimeZone(timeZone: string): void {
    const { setup, log } = this.#controls;
    const isNew = !this.#hasGivenZone && !setup.agent.timeZone && timeZone !== setup.timeZone;
    this.#hasGivenZone = true;
    if (isNew && isTimeZone(timeZone)) log.append({ type: 'setup_changed', timeZone });
  }
}
