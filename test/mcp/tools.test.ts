import { Readable } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { secretsOf } from '../../src/config/secrets.ts';
import { reviewDescriptions } from '../../src/tools/mcp/descriptions.ts';
import { readResult } from '../../src/tools/mcp/results.ts';
import { readTools } from '../../src/tools/mcp/tool-list.ts';
import { eventually } from '../support/eventually.ts';
import { FakeClock } from '../support/fake-clock.ts';
import {
  callContext,
  callText,
  commandEntry,
  httpMock,
  stdioMock,
  testPool,
  toolNames,
} from '../support/mcp.ts';

const tool = (name: unknown, rest = {}) => ({ name, inputSchema: { type: 'object' }, ...rest });

async function open(options = {}, poolOptions = {}) {
  const mock = await httpMock(options);
  const { connect, warnings } = await testPool(poolOptions);
  return { mock, warnings, source: await connect(mock.entry) };
}

describe('pages', () => {
  test('are all read', async () => {
    const { source } = await open({ tools: [...'abcdefg'].map((name) => tool(name)), pageSize: 3 });
    expect(await toolNames(source)).toEqual([...'abcdefg']);
  });

  test.for([
    ['loop', { tools: [tool('b')], nextCursor: 'next' }, ['a', 'b'], /loop/],
    ['fail', undefined, ['a'], /some may be missing/],
    ['hold no list', { tools: null, nextCursor: 'last' }, ['a', 'c'], /holds no list/],
  ] as const)('that %s cost only themselves', async ([, next, names, warning]) => {
    const pages = {
      first: { tools: [tool('a')], nextCursor: 'next' },
      next,
      last: { tools: [tool('c')], nextCursor: null },
    };
    const { source, warnings } = await open({ pages });
    expect(await toolNames(source)).toEqual(names);
    expect(warnings).toEqual([expect.stringMatching(warning)]);
  });

  test('without end are cut', async () => {
    const page = (n: number) => ({
      tools: Array.from({ length: 600 }, (_, i) => tool(`t${n}_${i}`)),
      nextCursor: `${n + 1}`,
    });
    const { source, warnings } = await open({
      pages: new Proxy({}, { get: (_, key) => page(Number(key) || 0) }),
    });
    expect(await source.tools()).toHaveLength(5000);
    expect(warnings).toEqual([expect.stringMatching(/cut at 5000/)]);
  });
});

describe('a sloppy list', () => {
  const deep = JSON.parse(`${'{"not":'.repeat(200)}{}${'}'.repeat(200)}`);
  const tools = [
    null,
    tool(7),
    tool('line\nbreak'),
    tool('deep', { inputSchema: deep }),
    tool('task', { execution: { taskSupport: 'required' } }),
    tool('app_only', { _meta: { ui: { visibility: ['app'] } } }),
    tool('shop.find now', { description: 5, annotations: { title: 'Find', readOnlyHint: true } }),
    tool('twice', { description: 'First' }),
    tool('twice', { description: 'Second' }),
    tool('empty', { inputSchema: {} }),
    tool('missing', { inputSchema: undefined }),
    tool('quoted', { inputSchema: '{"type":"object","required":["a"]}' }),
    tool('odd', { inputSchema: { type: 'object', properties: null, required: true } }),
  ];
  const plain = { description: '', inputSchema: { type: 'object' }, readOnly: false };

  test.for(['2025', '2026'])('of %s is repaired or skipped, tool by tool', async (era) => {
    const answers: any = {
      'server/discover': { supportedVersions: ['2026-07-28'], capabilities: { tools: {} } },
      'tools/list': { resultType: 'complete', tools },
      'tools/call': { content: 'shop.find now' },
    };
    const guard = (_: any, response: any, { id, method }: any) =>
      response
        .setHeader('content-type', 'application/json')
        .end(JSON.stringify({ jsonrpc: '2.0', id, result: answers[method] }));
    const { source, warnings } = await open(era === '2025' ? { tools } : { guard });
    expect(source.facts.revision).toMatch(era);
    expect(await source.tools()).toEqual([
      { ...plain, name: 'app_only', onlyFor: 'app' },
      { ...plain, name: 'shop.find now', title: 'Find', readOnly: true },
      { ...plain, name: 'twice', description: 'First' },
      { ...plain, name: 'empty' },
      { ...plain, name: 'missing' },
      { ...plain, name: 'quoted', inputSchema: { type: 'object', required: ['a'] } },
      { ...plain, name: 'odd' },
    ]);
    expect(warnings).toHaveLength(6);
    expect(await callText(source, 'shop.find now')).toBe('shop.find now');
  });

  test('never makes the readers throw', () => {
    const fields = [
      'name',
      'inputSchema',
      'annotations',
      'content',
      'type',
      'text',
      'data',
      'resource',
      'properties',
    ];
    const junk = fc.dictionary(fc.constantFrom(...fields), fc.oneof(fc.string(), fc.jsonValue()));
    const property = fc.property(fc.array(junk), (items) => {
      for (const { definition } of readTools(items, true, () => {}).values()) {
        expect(definition.inputSchema.type).toBe('object');
      }
      expect(readResult({ content: items }, () => {}).content).toHaveLength(items.length);
    });
    fc.assert(property, { seed: 1 });
  });

  test.for(['Listening…\n42\n{"level":30}\n', 'no line break '])(
    'behind the stray output %j is still read',
    async (noise) => {
      const { connect, warnings } = await testPool();
      const source = await connect(stdioMock({ noise }).entry);
      expect(await callText(source, 'echo', { message: 'é'.repeat(200_000) })).toBe('é'.repeat(200_000));
      expect(warnings).toEqual([expect.stringMatching(/not MCP/)]);
    },
  );
});

describe('the list', () => {
  test('is refreshed before the next round once a change is announced', async () => {
    const { source } = await open();
    const before = await source.tools();
    expect(await source.tools()).toBe(before);
    await callText(source, 'grow', { name: 'fresh' });
    expect(await toolNames(source)).toContain('fresh');
    expect(await callText(source, 'fresh')).toBe('fresh');
  });

  test('is read again in time if the server says nothing', async () => {
    const [clock, tools] = [new FakeClock(), [tool('a')]];
    const { source } = await open({ tools }, { clock });
    tools.push(tool('b'));
    await clock.advance(300_000);
    await eventually(async () => expect(await toolNames(source)).toEqual(['a', 'b']));
  });

  test('is read again when its most short-lived page is stale', async () => {
    const clock = new FakeClock();
    const first = { tools: [tool('a')], ttlMs: 40_000, nextCursor: '' };
    const { source } = await open(
      { pages: { first, '': { tools: [tool('z')], ttlMs: 200_000 } } },
      { clock },
    );
    first.tools.push(tool('b'));
    await clock.advance(40_000);
    await eventually(async () => expect(await toolNames(source)).toEqual(['a', 'b', 'z']));
  });
});

describe('a result', () => {
  test('keeps every kind of content', async () => {
    const { source } = await open();
    const content = [
      { type: 'image', data: 'data:image/png;base64,AAEC' },
      { type: 'audio', data: 'AAEC', mimeType: 'audio/wav' },
      { type: 'resource', resource: { uri: 'note://1', text: 'A note' } },
      { type: 'resource', resource: { uri: 'note://2', blob: 'AAEC', mimeType: 'application/pdf' } },
      { type: 'resource_link', uri: 'note://3', name: 'Third' },
      { type: 'hologram', size: 3 },
    ];
    expect(await source.call('raw', { result: { content, isError: true } }, callContext())).toEqual({
      ok: false,
      content: [
        { type: 'binary', mediaType: 'image/png', data: 'AAEC' },
        { type: 'binary', mediaType: 'audio/wav', data: 'AAEC' },
        { type: 'text', text: 'A note' },
        { type: 'binary', mediaType: 'application/pdf', data: 'AAEC' },
        { type: 'link', uri: 'note://3', name: 'Third' },
        { type: 'text', text: '{"type":"hologram","size":3}' },
      ],
    });
  });

  test('is kept although it breaks its output schema', async () => {
    const { source } = await open({
      tools: [tool('raw', { outputSchema: { type: 'object', required: ['a'] } })],
    });
    const result = await source.call('raw', { result: { structuredContent: { b: 1 } } }, callContext());
    expect(result).toEqual({ ok: true, content: [], structured: { b: 1 } });
  });

  test("that is a protocol error is thrown in the server's words", async () => {
    const { source } = await open();
    const error = { code: -32602, message: 'No such bike' };
    await expect(callText(source, 'fail', { error })).rejects.toThrow(
      /^The server reported an error: No such bike$/,
    );
  });
});

test.for(['application/json', 'text/event-stream'])('an endless answer in %s is cut off', async (type) => {
  const guard = (_: any, response: any, body: any) => {
    if (body?.params?.name !== 'raw') return false;
    const chunk = Buffer.alloc(2 ** 20, 'a');
    const endless = new Readable({ read: () => endless.push(chunk) });
    response.writeHead(200, { 'content-type': type }).write('data: ');
    return endless.pipe(response);
  };
  const { source } = await open({ guard });
  await expect(callText(source, 'raw')).rejects.toThrow(/more than 64 MiB/);
  expect(await callText(source, 'count')).toBe('1');
});

describe('resources', () => {
  test('become two tools that do not clash with those of the server', async () => {
    const resources = [{ uri: 'note://1', name: 'First' }, { uri: 'ui://app' }, null];
    const { source } = await open({ resources, tools: [tool('read_resource')] });
    expect(await toolNames(source)).toEqual(['read_resource', 'list_resources', 'mcp_read_resource']);
    expect(await callText(source, 'list_resources')).toBe('{"uri":"note://1","name":"First"}');
    expect((await source.call('mcp_read_resource', { uri: 'note://1' }, callContext())).content).toEqual([
      { type: 'text', text: 'Text of note://1' },
      { type: 'binary', mediaType: 'image/png', data: 'AAEC' },
    ]);
  });

  test('that are declared but absent add no tools', async () => {
    const { source } = await open({ resources: [], tools: [tool('a')] });
    expect(await toolNames(source)).toEqual(['a']);
  });
});

test("a command's secrets are told from its settings", () => {
  const args = [
    './exhibits',
    '--api-key',
    'first-one',
    '--token=second-one',
    '--header',
    'Authorization: Bearer third-one',
  ];
  const env = {
    GITHUB_PAT: 'fourth-one',
    DB: 'postgres://ann:fifth-one@db/shop',
    MODE: 'production',
    KEY_FILE: '/etc/shop.pem',
  };
  const secrets = secretsOf(commandEntry('server', args, { env }));
  expect(secrets).toEqual(
    expect.arrayContaining(['first', 'second', 'third', 'fourth', 'fifth'].map((n) => `${n}-one`)),
  );
  expect(secrets.join()).not.toMatch(/exhibits|production|shop/);
});

test('descriptions are found alike just as if every pair were compared', () => {
  const share = (a, b) => a.filter((word) => b.includes(word)).length / new Set([...a, ...b]).size;
  fc.assert(
    fc.property(
      fc.array(fc.shuffledSubarray([...'abcdefghijk'], { minLength: 1 }), { size: 'medium' }),
      (all) => {
        const twins = all.flatMap((words, at) => {
          const like = all.findIndex((other) => share(words, other) >= 0.8);
          return like < at ? { tool: `${at}`, problem: 'too_alike', like: `${like}` } : [];
        });
        const tools = all.map((words, at) => ({ name: `${at}`, description: words.join(' ') }));
        expect(reviewDescriptions(tools)).toEqual(twins);
      },
    ),
    { seed: 5, numRuns: 50 },
  );
});
