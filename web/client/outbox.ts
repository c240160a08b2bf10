import type { Command } from '../../src/protocol/commands.ts';

const MOST_WAITING = 32;

export type Unsent = [receipt: string, command: Command];

/** The commands that the server has not yet said that it has. Each is sent on every connection until it does. */
export class Outbox {
  readonly #commands: Map<string, Command>;
  readonly #onChange: () => void;

  constructor(kept: Unsent[], onChange: () => void) {
    this.#commands = new Map(kept);
    this.#onChange = onChange;
  }

  get all(): Unsent[] {
    return [...this.#commands];
  }

  /** Returns its receipt, or undefined if too much is waiting already. */
  add(command: Command): string | undefined {
    if (this.#commands.size >= MOST_WAITING) return undefined;
    const receipt = crypto.getRandomValues(new Uint32Array(2)).join('-');
    this.#commands.set(receipt, command);
    this.#onChange();
    return receipt;
  }

  remove(receipt: string): void {
    if (this.#commands.delete(receipt)) this.#onChange();
  }
}
