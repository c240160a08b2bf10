import { type Ms, sleep } from '../base/clock.ts';
import type { Offer } from '../reasoning/engine.ts';
import { type ApprovalOptions, Approvals } from './approvals.ts';
import { AppServer } from './apps/app-server.ts';
import { Apps } from './apps/apps.ts';
import { cancellingTool } from './cancelling.ts';
import { Catalogue, type Listing } from './catalogue.ts';
import { Gate, type GateOptions } from './gate.ts';
import { longResultReader } from './long-results.ts';

/** How long a reply will wait for servers that have just begun to connect. */
const CONNECTING_GRACE: Ms = 3000;

type ToolkitOptions = Omit<GateOptions, 'catalogue' | 'approvals'> & Omit<ApprovalOptions, 'secrets'>;

/** The tools of one conversation, behind their gate. */
export class Toolkit {
  readonly catalogue: Catalogue;
  readonly gate: Gate;
  readonly apps: Apps;
  readonly #options: ToolkitOptions;
  readonly #builtIn: Listing[];
  #connected: Promise<unknown> = Promise.resolve();

  constructor(options: ToolkitOptions) {
    const { ledger, log, budget, role, warn } = options;
    const catalogue = new Catalogue(role, warn);
    const approvals = new Approvals({ ...options, secrets: () => catalogue.secrets() });
    const gate = new Gate({ ...options, catalogue, approvals });
    this.#options = options;
    this.catalogue = catalogue;
    this.gate = gate;
    this.apps = new Apps({ ...options, catalogue, gate });
    this.#builtIn = [
      longResultReader({ exist: () => ledger.handles.size > 0, blob: (id) => log.blob(id), budget }),
      cancellingTool(ledger, (call) => gate.cancel(call)),
    ];
  }

  /** These are the tools from now on. A source that is no longer listed is closed when the running calls are done. */
  use(listings: readonly Listing[]): void {
    const { clock, signal } = this.#options;
    const sources = listings.map(({ source, label }) => ({ source: AppServer.around(source, clock), label }));
    const removed = this.catalogue.replace([...sources, ...this.#builtIn]);
    if (removed.length > 0)
      void this.gate.drained().then(() => Promise.allSettled(removed.map((source) => source.close())));
    const grace = sleep(clock, CONNECTING_GRACE, signal).catch(() => {});
    this.#connected = Promise.race([this.catalogue.settled(), grace]);
  }

  /** What a reply may call. */
  async offer(): Promise<Offer> {
    await this.#connected;
    return this.catalogue.offer();
  }
}
