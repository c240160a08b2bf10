import { type CompereError, usageError, type Warn } from '../base/errors.ts';
import { isDeeperThan, isObject } from '../base/json.ts';
import type { Origin, ServerEntry } from './agent.ts';
import type { Environment } from './home.ts';

export type Path = readonly (string | number)[];

export interface Spot {
  line: number;
  column: number;
}

/** A file, a flag or the body of a request. */
export interface Source {
  label: string;
  origin: Origin;
  /** What relative paths start from. */
  folder: string;
  warn: Warn;
  /** What `${VAR}` reads. Only a local file has it. */
  variables?: Environment;
  /** The operator's servers, which an entry in a request may name. */
  servers?: readonly ServerEntry[];
  /** Where a path is in the text, or as much of the path as exists. */
  locate?(path: Path): Spot | undefined;
  /** The number at a path as it was typed, since `1.10` and `007` mean something else as text. */
  spelling?(path: Path): string | undefined;
}

export const DEEPEST_NESTING = 64;

/** A value from outside that knows where it was written, so that every complaint can say so. */
export class Field<Value = unknown> {
  readonly value: Value;
  readonly source: Source;
  readonly path: Path;

  private constructor(value: Value, source: Source, path: Path) {
    this.value = value;
    this.source = source;
    this.path = path;
  }

  static root<Value>(value: Value, source: Source): Field<Value> {
    if (isDeeperThan(DEEPEST_NESTING, value)) throw nestedTooDeeply(source.label);
    return new Field(value, source, []);
  }

  at(key: string | number): Field {
    const parent = Object(this.value);
    return new Field(Object.hasOwn(parent, key) ? parent[key] : undefined, this.source, [...this.path, key]);
  }

  /** The same place with its value made sense of. */
  holding<Next>(value: Next): Field<Next> {
    return new Field(value, this.source, this.path);
  }

  items(): Field[] {
    if (!Array.isArray(this.value)) {
      throw this.error(
        'is not a list.',
        'Write a list, even of one: [ ] in JSON, or a dash before each item.',
      );
    }
    return this.value.map((_, index) => this.at(index));
  }

  entries(): [string, Field][] {
    if (!isObject(this.value)) {
      throw this.error('is not a set of keys and values.', 'Write { "key": value } in JSON, or key: value.');
    }
    return Object.keys(this.value).map((key) => [key, this.at(key)]);
  }

  /** `problem` finishes a sentence about this field. It must not quote a value that may be secret. */
  error(problem: string, remedy: string): CompereError {
    return usageError(`${this.#where()} ${problem}`, remedy);
  }

  warn(problem: string): void {
    this.source.warn(`${this.#where()} ${problem}`);
  }

  #where(): string {
    if (this.path.length === 0) return this.source.label;
    const path = this.path.map(pathStep).join('').replace(/^\./, '');
    return `${position(this.source.label, this.source.locate?.(this.path))}: ${path}`;
  }
}

export function position(label: string, spot: Spot | undefined): string {
  return spot ? `${label}:${spot.line}:${spot.column}` : label;
}

export function nestedTooDeeply(label: string): CompereError {
  return usageError(`${label} is nested more than ${DEEPEST_NESTING} levels deep.`, 'Flatten it.');
}

/** A slip such as `authToken:abc` makes the secret part of the key, so a key is cut where it turns odd. */
function pathStep(step: string | number): string {
  return typeof step === 'number' ? `[${step}]` : `.${step.replace(/[:=\s].*/s, '…').slice(0, 80)}`;
}
