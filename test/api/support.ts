import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Validator } from '@cfworker/json-schema';
import { expect } from 'vitest';
import { ENDPOINTS } from '../../src/server/api/endpoints.ts';
import { openApi } from '../../src/server/api/openapi.ts';
import { testNode, visit } from '../support/node.ts';
import { call, scriptedModel } from '../support/scripted.ts';

const { paths, components, webhooks }: any = JSON.parse(
  JSON.stringify(openApi(ENDPOINTS, 'http://localhost')),
);

export const EVENT_SCHEMA = webhooks.conversation.post.requestBody.content['application/json'].schema;

export function expectToFit(schema: object, value: unknown) {
  expect(new Validator(schema, '2020-12').validate(value).errors).toEqual([]);
}

/** A turn that is JSON, `["tool", {arguments}]`, is a call of the tool whose name ends so. Any other is echoed. */
function obedient() {
  return scriptedModel(({ messages, tools }) => {
    const { text, results } = messages.at(-1);
    if (results) return 'Done.';
    if (!text.startsWith('[')) return `You said: ${text}`;
    const [name, args] = JSON.parse(text);
    return ['One moment.', call(tools.find((tool: any) => tool.name.endsWith(name))?.name ?? name, args)];
  });
}

/** A node whose `api` fails the test if an answer does not fit the OpenAPI description. */
export async function testApi(options: any = {}) {
  const model = obedient();
  const node = await testNode({ model, ...options });
  const answers: unknown[] = [];

  async function api(route: string, body?: unknown): Promise<any> {
    const { status, ...answer } = await node.api(route, body);
    answers.push(answer);
    const { responses } = operationAt(route);
    if (status >= 400) {
      expectToFit(components.responses.Problem.content['application/problem+json'].schema, {
        ...answer,
        status,
      });
    } else {
      expect(responses).toHaveProperty(String(status));
      expectToFit(responses[status].content?.['application/json']?.schema ?? {}, answer);
    }
    return { ...answer, status };
  }
  /** The `data` of a call that must work. */
  async function ok(route: string, body?: unknown) {
    const answer = await api(route, body);
    expect(answer.detail).toBeUndefined();
    return answer.data;
  }
  return {
    ...node,
    model,
    answers,
    api,
    ok,
    /** With no `tools` it would start the demo servers. */
    agent: (body = {}) => ok('POST /v1/agents', { name: 'Guide', tools: [], ...body }),
    /** A session, and its visitor. */
    async talk(body = {}) {
      const { session, url, session_token } = await ok('POST /v1/interactive/start_session', body);
      return { id: session.session_id, url, token: session_token, ...(await visit(url)) };
    },
    /** What a visitor's page does at a share link. */
    async enter(link: string) {
      const response = await fetch(`${link}/sessions`, { method: 'POST' });
      return { status: response.status, url: node.url + ((await response.json()) as any).link };
    },
    stored: () => bytesIn(node.host.home),
  };
}

function operationAt(route: string) {
  const [method = '', path = ''] = route.split(/[ ?]/);
  const fits = (pattern: string) => new RegExp(`^${pattern.replace(/\{\w+\}/g, '[^/]+')}$`).test(path);
  return Object.keys(paths)
    .filter(fits)
    .flatMap((pattern) => paths[pattern][method.toLowerCase()] ?? [])[0];
}

export const base64 = (data: string | Uint8Array) => Buffer.from(data).toString('base64');

export const refusal = (status: number, words: string) => ({
  status,
  detail: expect.stringContaining(words),
});

export function bytesIn(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
  return files.map((file) => readFileSync(join(file.parentPath, file.name), 'latin1')).join();
}
