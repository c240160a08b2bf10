import type { LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import type { Warn } from '../../base/errors.ts';
import { isObject, type JsonObject } from '../../base/json.ts';
import type { OfferedTool } from '../../reasoning/model.ts';
import { toolAlias, wellFormed } from './names.ts';
import { repairSchema } from './schema/repair.ts';
import type { Quirks } from './types.ts';

/** One tool as one provider is shown it. */
export interface ShownTool {
  original: OfferedTool;
  declaration: LanguageModelV3FunctionTool;
  /** Aliases of property names, by original name. */
  renamed: Map<string, string>;
}

/** The tools of one request, by alias. */
export type ShownTools = ReadonlyMap<string, ShownTool>;

/** Prepares each tool for a provider once, for as long as the tool is the same object. */
export class Catalogue {
  /** Null for a tool that the provider cannot be shown. */
  readonly #prepared = new WeakMap<OfferedTool, ShownTool | null>();
  readonly #modelName: string;
  readonly #quirks: Quirks;
  readonly #warn: Warn;

  constructor(modelName: string, quirks: Quirks, warn: Warn) {
    this.#modelName = modelName;
    this.#quirks = quirks;
    this.#warn = warn;
  }

  show(tools: readonly OfferedTool[]): ShownTools {
    const shown = new Map<string, ShownTool>();
    const { mostTools } = this.#quirks;
    for (const tool of tools) {
      if (!this.#prepared.has(tool)) this.#prepare(tool);
      const prepared = this.#prepared.get(tool);
      if (!prepared) continue;
      if (shown.size === mostTools) {
        this.#warn(
          `${this.#modelName} is shown only the first ${mostTools} tools. Choose with allowed_tools.`,
        );
        break;
      }
      const alias = prepared.declaration.name;
      if (shown.has(alias)) this.#warn(`${tool.name} is left out, since another tool is called ${alias}.`);
      else shown.set(alias, prepared);
    }
    return shown;
  }

  leaveOut(tool: OfferedTool, reason: string): void {
    this.#prepared.set(tool, null);
    this.#warn(`${tool.name} is not offered to ${this.#modelName}: ${reason}.`);
  }

  #prepare(tool: OfferedTool): void {
    const repaired = repairSchema(tool.inputSchema, this.#quirks);
    if (!repaired) {
      this.leaveOut(tool, 'its schema is too large, or does not describe an object');
      return;
    }
    const { schema, renamed, repairs } = repaired;
    if (repairs.size > 0) {
      this.#warn(
        `The schema of ${tool.name} was repaired for ${this.#modelName}: ${[...repairs].join('; ')}.`,
      );
    }
    const name = toolAlias(tool.name);
    const lostName = name === tool.name.replace('/', '__') ? '' : `(${tool.name}) `;
    const declaration: LanguageModelV3FunctionTool = {
      type: 'function',
      name,
      description:
        wellFormed(`${lostName}${tool.description}`.slice(0, this.#quirks.longestDescription)) || tool.name,
      inputSchema: schema,
      // Strict mode refuses optional properties, which most tools have.
      ...(this.#quirks.strictByDefault && { strict: false }),
    };
    this.#prepared.set(tool, { original: tool, declaration, renamed });
  }
}

export function renameKeys(object: JsonObject, names: ReadonlyMap<string, string>): JsonObject {
  if (names.size === 0) return object;
  const within = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(within);
    return isObject(value) ? renameKeys(value, names) : value;
  };
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => [names.get(key) ?? key, within(value)]),
  );
}
