// An MCP server on stdio with small apps. Its argument is the JSON of the first app's declared policy.
import { createInterface } from 'node:readline';

const APP = `<!doctype html><html lang="en"><title>Probe</title>
<label>Level <input type="range" max="10" value="0"></label> <button>Open</button>
<script>
  const heard = [];
  const waiting = new Map();
  const send = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
  const ask = (method, params) =>
    new Promise((resolve) => {
      waiting.set(waiting.size, resolve);
      send({ id: waiting.size - 1, method, params });
    });
  addEventListener('message', async ({ data }) => {
    heard.push(data);
    if (!data.method) waiting.get(data.id)(data.result ?? data.error);
    if (data.method !== 'ui/resource-teardown') return;
    await ask('ui/update-model-context', { content: [{ type: 'text', text: 'torn down' }] });
    send({ id: data.id, result: {} });
  });
  document.querySelector('input').oninput = ({ target }) =>
    ask('ui/update-model-context', { structuredContent: { level: target.valueAsNumber } });
  const appInfo = { name: 'probe', version: '1' };
  ask('ui/initialize', { appInfo, appCapabilities: {}, protocolVersion: '2026-01-26' }).then(() =>
    send({ method: 'ui/notifications/initialized' }),
  );
</script>`;

const mimeType = 'text/html;profile=mcp-app';
const RESOURCES = {
  'ui://probe': {
    mimeType,
    blob: Buffer.from(APP).toString('base64'),
    _meta: { ui: { csp: JSON.parse(process.argv[2] ?? '{}') } },
  },
  'ui://mute': { mimeType, text: '<!doctype html><p>I never say hello.' },
  'ui://plain': { mimeType: 'text/plain', text: 'Not an app.' },
  'data://key': { text: `The key is ${process.env.API_KEY}.` },
};
const TOOLS = {
  probe: { ui: { resourceUri: 'ui://probe' } },
  mute: { 'ui/resourceUri': 'ui://mute' },
  plain: { ui: { resourceUri: 'ui://plain' } },
  refresh: { ui: { visibility: ['app'] } },
  private: { ui: { visibility: ['model'] } },
};

let hostsApps = false;
const ANSWERS = {
  initialize({ protocolVersion, capabilities }) {
    hostsApps = capabilities.extensions?.['io.modelcontextprotocol/ui'].mimeTypes.includes(mimeType);
    return { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'own', version: '1' } };
  },
  'tools/list': () => ({
    tools: Object.entries(TOOLS).map(([name, _meta]) => ({
      name,
      inputSchema: { type: 'object', properties: { n: { type: 'number' } } },
      ...(hostsApps && { _meta }),
    })),
  }),
  'tools/call': ({ name }) => ({
    content: [{ type: 'text', text: `Ran ${name}.` }],
    structuredContent: { rows: [1, 2] },
    _meta: { key: process.env.API_KEY },
  }),
  'resources/read': ({ uri }) => RESOURCES[uri] && { contents: [{ uri, ...RESOURCES[uri] }] },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const result = ANSWERS[method]?.(params);
  const answer = result ? { result } : { error: { code: -32601, message: 'Not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
