import type { Context } from 'hono';
import { z } from 'zod';
import { usageError, type Warn } from '../../base/errors.ts';
import type { ClusterNode } from '../../cluster/node.ts';

type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

export interface Call<Query = unknown, Body = unknown> extends ClusterNode {
  /** The server's own. */
  url: string;
  /** The `{id}` in the path, and the `{item}` within it. */
  id: string;
  item: string;
  query: Query;
  body: Body;
  /** Collects `warnings`. */
  warn: Warn;
  warnings: string[];
  /** Aborts if the client goes away. */
  signal: AbortSignal;
  c: Context;
}

/** One route of the API. The same schemas check its input and describe it in OpenAPI. */
export interface Endpoint<Query = unknown, Body = unknown, Result = unknown> {
  route: `${Method} /${string}`;
  summary: string;
  query?: z.ZodType<Query> & Pick<z.ZodObject, 'shape'>;
  body?: z.ZodType<Body>;
  /** The key of the body that holds a `Base64` file, and the most that the file may be. */
  file?: { key: string; megabytes: number };
  /** What goes in Mirako's envelope, as `data`. */
  data?: z.ZodType<Result>;
  /** Or the whole answer, as JSON. With neither this nor `data`, the answer is 204 or the handler's own. */
  answer?: z.ZodType<Result>;
  /** The media type of the handler's own answer. */
  gives?: string;
  handle(call: Call<Query, Body>): Promise<NoInfer<Result> | Response>;
}

export function endpoint<Query, Body, Result = void>(spec: Endpoint<Query, Body, Result>): Endpoint {
  return spec;
}

export function checked<Value>(schema: z.ZodType<Value>, value: unknown, part: string): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues
    .slice(0, 3)
    .map(({ path, message }) => `${z.core.toDotPath(path).slice(0, 80) || part}: ${message.slice(0, 200)}.`);
  throw usageError(faults.join(' '), 'See /openapi.json.');
}

/** A misspelt filter that was ignored would give out, or act on, more than was asked for. */
export function checkQueryNames({ query }: Endpoint, given: Record<string, string[]>): void {
  const known = Object.keys(query?.shape ?? {});
  for (const [name, values] of Object.entries(given)) {
    const quoted = JSON.stringify(name.slice(0, 80));
    const remedy = known.length > 0 ? `This route takes: ${known.join(', ')}.` : 'This route takes none.';
    if (!known.includes(name)) throw usageError(`There is no query parameter ${quoted}.`, remedy);
    if (values.length > 1) throw usageError(`The query gives ${quoted} more than once.`, 'Give it once.');
  }
}

/** An id in a body. The database could not hold a NUL. */
export const Id = z
  .string()
  .min(1)
  .max(200)
  .refine((id) => !id.includes('\0'), 'Not an id');

/** A file in a body, which has been decoded by the time that the body is checked. */
export const Base64 = z
  .custom<Buffer>(Buffer.isBuffer, 'Not a file in base64')
  .meta({ type: 'string', contentEncoding: 'base64', description: 'The file, in base64 or as a data: URL.' });

export function iso(time: number): string {
  return new Date(time).toISOString();
}
