import { explain, type Warn } from '../base/errors.ts';
import type { Entry } from '../history/facts.ts';
import type { Log } from '../history/log.ts';
import { toEvent } from '../history/transcript.ts';
import type { SpeechFrame } from '../protocol/audio.ts';
import type { LiveEvent, Role, ServerEvent } from '../protocol/events.ts';

/** Live messages that may wait for a client to catch up. Past that it has to connect again. */
const LONGEST_BACKLOG = 1000;

/** Why a client is sent away. After `moved` it should connect again. */
export type CloseReason = 'ended' | 'replaced' | 'moved';

/** A page, a terminal or a test: whatever is following a conversation. */
export interface Client {
  send(event: ServerEvent): void;
  sendSpeech(frame: SpeechFrame): void;
  /** Resolves when there is room to send more. A replay waits for it. */
  drained?(): Promise<unknown> | undefined;
  /** Nothing more will be sent. */
  close(reason: CloseReason): void;
}

/** Holds the one client of a conversation, and sends it only what its role may see. There may be none for a while. */
export class ClientSlot {
  readonly #role: Role;
  readonly #warn: Warn;
  #client: Client | undefined;
  /** While a client catches up, what is new waits here. */
  #backlog: ((client: Client) => void)[] | undefined;

  constructor(role: Role, warn: Warn) {
    this.#role = role;
    this.#warn = warn;
  }

  has(client: Client): boolean {
    return this.#client === client;
  }

  /** Sends `hello`, the log from `after` to where it stands now, and from then on whatever happens. */
  async attach(client: Client, hello: LiveEvent, log: Log, after: number): Promise<void> {
    const backlog: ((client: Client) => void)[] = [];
    const replayTo = log.storedSeq;
    this.#client = client;
    this.#backlog = backlog;
    client.send(hello);
    for await (const entry of after < replayTo ? log.read(after) : []) {
      if (entry.seq > replayTo || !this.has(client)) break;
      const event = toEvent(entry, this.#role);
      if (event) client.send(event);
      await client.drained?.();
    }
    if (!this.has(client)) return;
    this.#backlog = undefined;
    for (const deliver of backlog) deliver(client);
  }

  /** With a reason, the client is being sent away, and is told. */
  detach(reason?: CloseReason): void {
    const client = this.#client;
    this.#client = this.#backlog = undefined;
    if (reason) client?.close(reason);
  }

  readonly send = (event: ServerEvent): void => this.#deliver((client) => client.send(event));

  readonly sendSpeech = (frame: SpeechFrame): void => this.#deliver((client) => client.sendSpeech(frame));

  readonly sendEntry = (entry: Entry): void => {
    const event = toEvent(entry, this.#role);
    if (event) this.send(event);
  };

  /** A visitor is spared the details, which may name the operator's hosts and accounts. */
  readonly report = (error: unknown): void => {
    const isOperator = this.#role === 'operator';
    if (!isOperator || !this.#client) this.#warn(explain(error));
    this.send({
      type: 'notice',
      level: 'error',
      message: isOperator ? explain(error) : 'Something went wrong.',
    });
  };

  #deliver(action: (client: Client) => void): void {
    if (!this.#client) return;
    if (!this.#backlog) action(this.#client);
    else if (this.#backlog.push(action) > LONGEST_BACKLOG) this.detach('moved');
  }
}
