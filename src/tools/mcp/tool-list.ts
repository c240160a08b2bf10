import { isDeepStrictEqual } from 'node:util';
import type { Warn } from '../../base/errors.ts';
import { isDeeperThan, isObject, type JsonObject, parseJson } from '../../base/json.ts';
import { numericBounds } from '../long-numbers.ts';
import type { ToolDefinition } from '../source.ts';
import { excerpt } from './faults.ts';
import { declaredHeaders, type ParamHeader } from './param-headers.ts';

const LONGEST_NAME = 256;
const DEEPEST_SCHEMA = 100;
const LARGEST_TOOL = 2 ** 20;
const CALLERS = ['model', 'app'] as const;

export interface ListedTool {
  definition: ToolDefinition;
  headers: ParamHeader[];
}

/** The usable tools of a list, by name. Whatever is wrong with one tool costs at most that tool. */
export function readTools(items: unknown[], sendsHeaders: boolean, warn: Warn): Map<string, ListedTool> {
  const tools = new Map<string, ListedTool>();
  for (const item of items) {
    if (!isObject(item) || typeof item.name !== 'string' || !item.name.trim()) {
      warn('A tool without a name is skipped.');
      continue;
    }
    const label = `The tool "${excerpt(item.name, 80)}"`;
    const tool = readTool(item.name, item, sendsHeaders, (what) => warn(`${label} ${what}.`));
    const earlier = tools.get(item.name);
    if (tool && !earlier) tools.set(item.name, tool);
    else if (tool && !isDeepStrictEqual(tool, earlier)) warn(`${label} is listed twice; the first is used.`);
  }
  return tools;
}

function readTool(name: string, item: JsonObject, sendsHeaders: boolean, warn: Warn): ListedTool | undefined {
  const skip = (why: string) => void warn(`is skipped: ${why}`);
  if (name.length > LONGEST_NAME || /\p{Cc}/u.test(name)) {
    return skip(`its name has control characters or is over ${LONGEST_NAME} characters long`);
  }
  if (field(item.execution, 'taskSupport') === 'required') return undefined;
  const ui = field(item._meta, 'ui');
  const visibility = field(ui, 'visibility');
  const callers = CALLERS.filter((caller) => !Array.isArray(visibility) || visibility.includes(caller));
  if (callers.length === 0) return undefined;
  const app = field(ui, 'resourceUri') ?? field(item._meta, 'ui/resourceUri');

  const inputSchema = readSchema(item.inputSchema ?? item.input_schema, warn);
  const title = [item.title, field(item.annotations, 'title')].find((text) => typeof text === 'string');
  const definition: ToolDefinition = {
    name,
    ...(title && { title }),
    description: typeof item.description === 'string' ? item.description : '',
    inputSchema,
    readOnly: field(item.annotations, 'readOnlyHint') === true,
    ...(field(item.annotations, 'destructiveHint') === true && { destructive: true }),
    ...(typeof app === 'string' && app.startsWith('ui://') && { app }),
    ...(callers.length === 1 && { onlyFor: callers[0] }),
  };
  if (isDeeperThan(DEEPEST_SCHEMA, inputSchema) || JSON.stringify(definition).length > LARGEST_TOOL) {
    return skip(`it is nested over ${DEEPEST_SCHEMA} deep or is larger than 1 MiB`);
  }
  definition.inputSchema = JSON.parse(JSON.stringify(inputSchema), numericBounds);
  const headers = sendsHeaders ? declaredHeaders(inputSchema) : [];
  return headers ? { definition, headers } : skip('it has an invalid x-mcp-header');
}

/** Makes the root an object schema. What lies below it is left as the server wrote it. */
function readSchema(given: unknown, warn: Warn): JsonObject {
  const schema = typeof given === 'string' ? parseJson(given) : given;
  if (!isObject(schema) || ![schema.type ?? 'object'].flat().includes('object')) {
    warn('has no object schema for its input, so any arguments are passed to it');
    return { type: 'object' };
  }
  const repaired: JsonObject = { ...schema, type: 'object' };
  if (!isObject(schema.properties)) delete repaired.properties;
  if (!Array.isArray(schema.required)) delete repaired.required;
  if (Object.keys(schema).some((key) => !(key in repaired))) {
    warn('has a malformed `properties` or `required`, which is ignored');
  }
  return repaired;
}

function field(value: unknown, key: string): unknown {
  return isObject(value) ? value[key] : undefined;
}
