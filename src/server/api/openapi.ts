import { z } from 'zod';
import { VERSION } from '../../base/package.ts';
import { Problem } from '../../protocol/api/common.ts';
import { HookEvent } from '../../protocol/api/hooks.ts';
import type { Endpoint } from './endpoint.ts';

/** Bodies that the config's reader checks, and the schemas of that reader's keys. */
export const readBy = new WeakMap<z.ZodType, z.ZodType>();

export function openApi(groups: Record<string, readonly Endpoint[]>, url: string) {
  const paths: Record<string, Record<string, unknown>> = {};
  for (const [tag, endpoints] of Object.entries(groups)) {
    for (const endpoint of endpoints) {
      const [method = '', path = ''] = endpoint.route.split(' ');
      paths[path] = { ...paths[path], [method.toLowerCase()]: operation(endpoint, tag) };
    }
  }
  const event = {
    summary: 'A conversation has started or ended',
    description: "`X-Signature-256` is the hex HMAC-SHA256 of the body, with the webhook's secret.",
    requestBody: { content: json(HookEvent, 'output') },
    responses: { '2XX': { description: 'Taken. Anything else is tried again.' } },
  };
  return {
    openapi: '3.1.0',
    info: { title: 'Compere', version: VERSION, license: { name: 'MIT', identifier: 'MIT' } },
    servers: [{ url }],
    security: [{ operator: [] }],
    paths,
    webhooks: { conversation: { post: event } },
    components: {
      securitySchemes: { operator: { type: 'http', scheme: 'bearer' } },
      responses: {
        Problem: {
          description: 'The cause, and the remedy.',
          content: { 'application/problem+json': { schema: schemaOf(Problem, 'output') } },
        },
      },
    },
  };
}

function operation({ route, summary, query, body, data, answer, gives }: Endpoint, tag: string) {
  const inPath = [...route.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  const inQuery = Object.entries((query && schemaOf(query, 'input').properties) ?? {}).map(
    ([name, schema]) => ({
      name,
      in: 'query',
      schema,
    }),
  );
  const result = data ? z.object({ data }) : answer;
  const content = result ? json(result, 'output') : gives && { [gives]: {} };
  return {
    summary,
    tags: [tag],
    operationId: route
      .toLowerCase()
      .replace('/v1', '')
      .match(/[a-z]+/g)
      ?.join('_'),
    parameters: [...inPath, ...inQuery],
    requestBody: body && { required: true, content: json(readBy.get(body) ?? body, 'input') },
    responses: {
      [content ? 200 : 204]: { description: 'Done.', content },
      default: { $ref: '#/components/responses/Problem' },
    },
  };
}

function json(schema: z.ZodType, io: 'input' | 'output') {
  return { 'application/json': { schema: schemaOf(schema, io) } };
}

function schemaOf(schema: z.ZodType, io: 'input' | 'output') {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return rest;
}
