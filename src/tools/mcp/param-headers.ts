import { isObject, type JsonObject } from '../../base/json.ts';
import { LongNumber } from '../long-numbers.ts';

/** An argument that a tool wants repeated in an `Mcp-Param-*` header, for routers on the way to it. */
export interface ParamHeader {
  name: string;
  path: string[];
}

const KEYWORD = 'x-mcp-header';
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const TYPES: unknown[] = ['string', 'integer', 'boolean'];
const DATA_KEYWORDS = ['default', 'const', 'enum', 'examples'];

/** The headers that a schema declares. Undefined if any breaks the rules, which disqualifies the tool. */
export function declaredHeaders(schema: JsonObject): ParamHeader[] | undefined {
  const headers: ParamHeader[] = [];
  /** `path` is undefined once the way from the root has left `properties`. */
  const valid = (node: unknown, path: string[] | undefined): boolean => {
    if (Array.isArray(node)) return node.every((item) => valid(item, undefined));
    if (!isObject(node)) return true;
    return Object.entries(node).every(([keyword, value]) => {
      if (keyword === 'properties' && isObject(value)) {
        return Object.entries(value).every(([key, child]) => valid(child, path && [...path, key]));
      }
      if (keyword !== KEYWORD) return DATA_KEYWORDS.includes(keyword) || valid(value, undefined);
      if (!path?.length || !TYPES.includes(node.type)) return false;
      if (typeof value !== 'string' || !HEADER_NAME.test(value)) return false;
      if (headers.some(({ name }) => name.toLowerCase() === value.toLowerCase())) return false;
      headers.push({ name: value, path });
      return true;
    });
  };
  return valid(schema, []) ? headers : undefined;
}

export function headerValues(headers: readonly ParamHeader[], args: JsonObject): Record<string, string> {
  const values: Record<string, string> = {};
  for (const { name, path } of headers) {
    const value = path.reduce<unknown>((node, key) => (isObject(node) ? node[key] : undefined), args);
    if (!['string', 'number', 'boolean'].includes(typeof value) && !(value instanceof LongNumber)) continue;
    const text = String(value);
    const plain = /^[\t -~]+$/.test(text) && text === text.trim() && !/^=\?base64\?.*\?=$/.test(text);
    values[`Mcp-Param-${name}`] = plain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
  }
  return values;
}
