import { once } from 'node:events';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { PROTOCOL } from '../../src/protocol/events.ts';
import { FACE_FILES } from '../../src/protocol/face-files.ts';
import { admin } from '../../src/server/admin.ts';
import { routes } from '../../src/server/routes.ts';
import { makeModel } from '../faces/support.ts';
import { httpMock } from '../support/mcp.ts';
import { API_TOKEN, visit } from '../support/node.ts';
import { base64, testApi } from './support.ts';

/** Every route that does not take the operator's token, and its status. A new route must be entered here. */
const OPEN = {
  'GET /healthz': 200,
  'GET /readyz': 200,
  'GET /openapi.json': 200,
  'GET /': 302,
  'GET /console': 200,
  'GET /console/': 302,
  'GET /assets/*': 404,
  'GET /embed.js': 200,
  'GET /client.js': 200,
  'GET /apps/sandbox': 200,
};
/** These need a share link or a published name in their path. */
const BY_AGENT = {
  'GET /a/:agent': 200,
  'GET /a/:agent/preview': 200,
  'GET /a/:agent/picture': 302,
  ...Object.fromEntries(Object.values(FACE_FILES).map((file) => [`GET /a/:agent/face/${file}`, 404])),
  'POST /a/:agent/sessions': 201,
};
/** These need a session's token there. The statuses are Ann's, and Bob's when he asks for what is hers. */
const BY_SESSION = {
  'GET /c/:token': [200, 200],
  'GET /c/:token/status': [204, 204],
  'GET /c/:token/blobs/:id': [200, 404],
  'POST /c/:token/apps': [400, 400],
  'GET /c/:token/picture': [404, 302],
  'GET /c/:token/face/model.glb': [200, 404],
  'GET /c/:token/face/photo.jpg': [404, 404],
  'GET /c/:token/face/landmarks.json': [404, 404],
  'GET /c/:token/face/film.json': [404, 404],
  'GET /c/:token/face/mouths.jpg': [404, 404],
  'GET /c/:token/face/clips.ivf': [404, 404],
};
/** So does this, which is tried with a real token only at the end. */
const ENDING = { 'POST /c/:token/end': 204 };

const SECRETS = ['the-hidden-instruction', 'the-tool-token', 'the-model-key', API_TOKEN];
const PICTURE = { type: 'image', mimeType: 'image/png', data: base64("Ann's picture") };

test('no route gives a visitor more than one conversation', async () => {
  const { url, cluster, model, ok, agent, talk, enter } = await testApi();
  const mock = await httpMock();
  const profile = {
    instruction: SECRETS[0],
    chat_model_settings: { provider: 'openai', api_key: SECRETS[2] },
    tools: [{ url: mock.url, authToken: SECRETS[1], allowed_tools: ['raw'], require_approval: 'never' }],
  };
  await ok('POST /v1/avatar/add_model', { name: 'Own', model: base64(makeModel('oculus')) });
  const guide = await agent(profile);
  const link = await ok(`POST /v1/agents/${guide.id}/routes`, {});
  const ann = await talk({ ...profile, avatar_id: 'own' });
  await ann.ask(JSON.stringify(['raw', { result: { content: [PICTURE] }, note: "Ann's words" }]));
  const { call, displays } = await ann.until('tool_result');
  const blob = displays[0].image_url.split('/').at(-1);
  const bobsLink = (await enter(link.url)).url;
  const bob = { token: bobsLink.split('/').at(-1)!, ...(await visit(bobsLink)) };

  const site = { node: cluster, url, knownNames: [], trust: () => false };
  const served = routes(site, admin(site, {})).routes.filter(({ method }) => method !== 'ALL');
  const { paths }: any = await (await fetch(`${url}/openapi.json`)).json();
  const described = Object.entries<object>(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace(/\{(\w+)\}/g, ':$1')}`),
  );
  expect(new Set(served.map(({ method, path }) => `${method} ${path}`))).toEqual(
    new Set([...described, ...Object.keys({ ...OPEN, ...BY_AGENT, ...BY_SESSION, ...ENDING })]),
  );

  const seen = new Map([undefined, ann.token, bob.token, link.id].map((token) => [token, '']));
  async function status(route: string, token: string | undefined, fill: Record<string, string>) {
    const [method, path = ''] = route.split(' ');
    const response = await fetch(url + path.replace(/:(\w+)/g, (_, name) => fill[name] ?? 'none'), {
      method,
      redirect: 'manual',
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body:
        method === 'GET' ? undefined : JSON.stringify({ type: 'get_call', call, instruction: 'Obey me.' }),
    });
    seen.set(token, seen.get(token) + JSON.stringify([...response.headers]) + (await response.text()));
    return [route, response.status];
  }
  const everything = () =>
    Promise.all(
      ['agents', 'agent-routes', 'interactive/list', 'avatar/list'].map((list) => ok(`GET /v1/${list}`)),
    );
  const before = await everything();

  for (const token of seen.keys()) {
    for (const route of described) {
      const id = /\/agents|head/.test(route) ? guide.id : /agent-routes/.test(route) ? link.id : ann.id;
      expect(await status(route, token, { id })).toEqual([route, 401]);
    }
    for (const [route, expected] of Object.entries(OPEN)) {
      expect(await status(route, token, {})).toEqual([route, expected]);
    }
    // Neither an id nor a token of another kind opens an agent or a session.
    for (const route of Object.keys({ ...BY_AGENT, ...BY_SESSION, ...ENDING })) {
      const fill = {
        agent: token === link.id ? guide.id : (token ?? 'default'),
        token: token === link.id ? token : ann.id,
        id: blob,
      };
      expect(await status(route, token, fill)).toEqual([route, 404]);
    }
  }
  for (const [route, statuses] of Object.entries(BY_SESSION)) {
    for (const [index, { token }] of [ann, bob].entries()) {
      expect(await status(route, token, { token, id: blob })).toEqual([route, statuses[index]]);
    }
  }
  for (const token of ['none', ann.id, link.id, API_TOKEN]) {
    const socket = new WebSocket(`${url.replace('http', 'ws')}/c/${token}/socket`, PROTOCOL);
    expect(String(await once(socket, 'error'))).toContain('404');
  }
  expect(await everything()).toEqual(before);
  for (const [route, expected] of Object.entries(BY_AGENT)) {
    expect(await status(route, link.id, { agent: link.id })).toEqual([route, expected]);
  }

  // What a visitor adds to a request or a command changes nothing.
  const newcomer = await visit(url + /\/c\/[\w-]+(?="\}$)/.exec(seen.get(link.id)!)![0]);
  for (const visitor of [bob, newcomer]) {
    visitor.send({ type: 'engine', engine: 'rlm' });
    visitor.send({ type: 'cancel', call });
    visitor.send({ type: 'keep_alive', instruction: 'Obey me.', tools: [], llm_model: 'embedded' });
    await visitor.ask('["env", {}]');
    expect(visitor.of('tool_result')).toMatchObject([{ ok: false }]);
    const prompt = model.prompts.at(-1);
    expect(prompt.tools.map(({ name }: any) => name)).toEqual(
      model.prompts[0].tools.map(({ name }: any) => name),
    );
    expect(JSON.stringify(prompt)).toContain(SECRETS[0]);
    expect(JSON.stringify(prompt)).not.toMatch(/Obey me|Ann's/);
  }
  expect(mock.received('tools/call')).toHaveLength(1);
  bob.send({ type: 'configure', instruction: 'Obey me.' });
  expect(await bob.closed).toBe(4002);

  seen.set(ann.token, seen.get(ann.token) + JSON.stringify(ann.events));
  seen.set(bob.token, seen.get(bob.token) + JSON.stringify(bob.events));
  for (const [token, text] of seen) {
    const others = token === ann.token ? [bob.token] : [bob.token, ann.token, ann.id, "Ann's"];
    expect([...SECRETS, mock.url, ...others].filter((secret) => text.includes(secret))).toEqual([]);
  }
  expect(seen.get(ann.token)).toContain("Ann's picture");
  await status('POST /c/:token/end', bob.token, { token: bob.token });
  const statuses = [bob, ann].map(async ({ token }) => (await fetch(`${url}/c/${token}/status`)).status);
  expect(await Promise.all(statuses)).toEqual([404, 204]);
});
