import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { workspace } from './support.ts';

describe('Mirako', () => {
  test('--tools', async () => {
    const { servers } = await workspace().load({
      tools: `[
        {"url":"https://trains.test/mcp"},
        {"url":"https://tides.test/mcp","authToken":"one"},
        {"url":"https://maps.test/mcp","auth_token":"Bearer two","api_key":"three"}
      ]`,
    });
    expect(servers[0]).toEqual({
      origin: 'operator',
      approval: 'sometimes',
      timeout: 30,
      shared: false,
      legacy: false,
      transport: { kind: 'http', url: 'https://trains.test/mcp', headers: {} },
    });
    expect(servers.slice(1).map(({ transport }: any) => transport.headers)).toEqual([
      { Authorization: 'Bearer one' },
      { Authorization: 'Bearer two', 'X-API-KEY': 'three' },
    ]);
  });

  test('config.yml, as its CLI saves it', async () => {
    const { load, warnings } = workspace(
      {
        'config.yml': `
api_token: \${NOT_OURS}
api_url: https://mirako.test
default_save_path: .
default_voice: john
interactive_profiles:
    default:
        avatar_id: amara
        idle_timeout: 0
        instruction: Tell people about the tides.
        llm_model: gemini-2.5-flash
        model: metis-2.5
        tools:
            - authtoken: one
              url: https://tides.test/mcp
        voice_profile_id: ""
`,
      },
      { GEMINI_API_KEY: 'g' },
    );
    expect(await load({ config: 'config.yml' })).toMatchObject({
      avatar: 'amara',
      voice: { voice: 'john' },
      idleMinutes: 15,
      model: { provider: 'google', name: 'gemini-2.5-flash' },
      servers: [{ transport: { headers: { Authorization: 'Bearer one' } } }],
    });
    expect(warnings).toEqual([]);
  });
});

describe('UNITH', () => {
  const load = async (settings: unknown) => {
    const space = workspace({ 's.json': settings });
    const agent = await space.load({ settings: 's.json' });
    expect(space.warnings).toEqual([]);
    return agent;
  };
  const parametersOf = async (parameters: unknown) =>
    (await load({ tools: [{ name: 'book', description: 'Book.', url: 'https://a.test', parameters }] }))
      .webhooks[0]!.parameters;

  const nested = {
    chat_model_settings: { provider: 'groq', llm_name: 'llama', max_llm_tokens: 900, api_key: 'k' },
  };
  const flat = { provider: 'groq', llmName: 'llama', maxTokens: 900, apiKey: 'k' };
  test.each([nested, flat, { conversationSettings: nested }, { conversationSettings: flat }])(
    '%j',
    async (settings) => {
      expect((await load(settings)).model).toMatchObject({
        provider: 'groq',
        name: 'llama',
        maxTokens: 900,
        apiKey: 'k',
      });
    },
  );

  test('a template whose lists hold only comments', async () => {
    const template = `{"conversationSettings": {"tools": [\n// none yet\n], "mcp_servers": [ /* nor here */ ]}}`;
    expect(await load(template)).toMatchObject({ servers: [], webhooks: [] });
  });

  test('a bare mcp_servers fragment', async () => {
    const headers = { Authorization: 'Bearer one', 'Content-Type': 'application/json' };
    const entry = {
      server_label: 'sums',
      server_url: 'https://sums.test/sse',
      require_approval: 'never',
      allowed_tools: ['add'],
      headers,
    };
    expect((await load({ mcp_servers: [entry] })).servers).toMatchObject([
      {
        name: 'sums',
        approval: 'never',
        allowedTools: ['add'],
        transport: { url: 'https://sums.test/sse', headers },
      },
    ]);
  });

  test('a list of parameters is required text, unless it says otherwise', async () => {
    expect(
      await parametersOf([
        { name: 'day', description: 'Arrival' },
        { name: 'nights', type: 'integer', required: false },
        { name: 'note', optional: true },
      ]),
    ).toEqual({
      type: 'object',
      properties: {
        day: { type: 'string', description: 'Arrival' },
        nights: { type: 'integer' },
        note: { type: 'string' },
      },
      required: ['day'],
      additionalProperties: false,
    });
  });

  test('JSON Schema parameters are kept as written, and there may be none', async () => {
    const schema = {
      type: 'object',
      properties: { n: { type: 'number', minimum: 1.5, description: '${KEPT}' } },
    };
    expect(await parametersOf(schema)).toEqual(schema);
    expect(await parametersOf(undefined)).toMatchObject({ type: 'object', properties: {} });
  });
});

describe('server lists', () => {
  test("Claude Desktop's, with its other settings and a disabled server", async () => {
    const { load, warnings, cwd } = workspace({
      'claude.json': {
        globalShortcut: 'Alt+Space',
        mcpServers: {
          'acme/files': {
            command: 'npx',
            args: ['-y', 'files', 8080],
            env: { DEPTH: 3, QUIET: true, BLANK: '' },
          },
          remote: { url: 'https://a.test/', env: {}, disabled: false, autoApprove: ['erase'] },
          off: { url: '${UNSET}', disabled: true },
        },
      },
    });
    expect((await load({ mcpConfig: 'claude.json' })).servers).toMatchObject([
      {
        name: 'acme-files',
        transport: { args: ['-y', 'files', '8080'], env: { DEPTH: '3', QUIET: 'true', BLANK: '' }, cwd },
      },
      { name: 'remote', approval: 'sometimes' },
    ]);
    expect(warnings).toEqual([]);
  });

  test("VS Code's, with its variables and envFile", async () => {
    const { load, cwd } = workspace(
      {
        '.env': 'A=from-file\nB=from-file\n',
        '.vscode/mcp.json': {
          inputs: [],
          servers: {
            local: {
              type: 'stdio',
              command: 'node',
              args: ['${workspaceFolder}${/}s.js'],
              envFile: '.env',
              env: { B: '${env:B}' },
            },
            remote: { type: 'sse', url: 'https://a.test/sse' },
          },
        },
      },
      { B: 'from-env' },
    );
    expect((await load({ mcpConfig: '.vscode/mcp.json' })).servers).toMatchObject([
      { transport: { args: [join(cwd, 's.js')], env: { A: 'from-file', B: 'from-env' } } },
      { transport: { kind: 'http' } },
    ]);
  });
});

test("Compere's own entry keys", async () => {
  const oauth = { grant: 'client_credentials', client_id: 'id', client_secret: 'shh', scope: 'read' };
  const entries = [
    { url: 'https://a.test', shared: true, legacy: true, timeout: 0.5, allowed_tools: [], oauth },
    { url: 'https://me:p%40ss@b.test/mcp' },
  ];
  expect((await workspace().load({ tools: JSON.stringify(entries) })).servers).toMatchObject([
    {
      shared: true,
      legacy: true,
      timeout: 0.5,
      allowedTools: [],
      transport: { oauth: { clientId: 'id', clientSecret: 'shh' } },
    },
    { transport: { url: 'https://b.test/mcp', headers: { Authorization: `Basic ${btoa('me:p@ss')}` } } },
  ]);
});

describe('files as people save them', () => {
  const yaml = `
interactive_profiles:
  base: &base
    instruction: |
      Bienvenue au café.
      Be brief.
  default:
    <<: *base
    max_steps: 3
    tools:
      - command: tool
        args: [--version, 1.10, 007, 12345678901234567890]
        shared: true
`;
  const json =
    '{"mcpServers": {"a": {"command": "tool", "args": [1.10, 12345678901234567890], "timeout": 5}}}\n';
  const saveAs = {
    'as they are': (text: string) => text,
    'with a byte-order mark': (text: string) => `\ufeff${text}`,
    'with CRLF': (text: string) => text.replaceAll('\n', '\r\n'),
    'with CR': (text: string) => text.replaceAll('\n', '\r'),
    'with quoted values': (text: string) => text.replace(/: (\d|true)/g, ': "$1"'),
    'with trailing commas': (text: string) => text.replace(/[\]}]/g, ',$&'),
  };

  test.each(Object.entries(saveAs))('%s', async (_, save) => {
    const { load, warnings } = workspace({ 'home/config.yml': save(yaml), 'm.json': save(json) });
    expect(await load()).toMatchObject({
      instruction: 'Bienvenue au café.\nBe brief.',
      maxSteps: 3,
      servers: [{ shared: true, transport: { args: ['--version', '1.10', '007', '12345678901234567890'] } }],
    });
    expect((await load({ mcpConfig: 'm.json' })).servers).toMatchObject([
      { timeout: 5, transport: { args: ['1.10', '12345678901234567890'] } },
    ]);
    expect(warnings).toEqual([]);
  });

  test.each(['', '# nothing yet\n', 'interactive_profiles:\n'])('an empty config.yml, %j', async (text) => {
    expect((await workspace({ 'home/config.yml': text }).load()).servers).toHaveLength(2);
  });
});
