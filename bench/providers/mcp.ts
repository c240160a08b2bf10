import { sleepUntil } from '../base/time.ts';
import { TOOL, TOOL_RESULT } from '../script/lines.ts';
import { type Exchange, sendJson } from './http.ts';
import { type Scenario, TOOL_CALL } from './timing.ts';

/** The newest revision that every side speaks, so that all are served alike. */
const REVISION = '2025-11-25';

const RESULTS: Record<string, object> = {
  initialize: {
    protocolVersion: REVISION,
    capabilities: { tools: {} },
    serverInfo: { name: 'records', version: '1.0.0' },
  },
  ping: {},
  'tools/list': { tools: [TOOL] },
  'tools/call': { content: [{ type: 'text', text: TOOL_RESULT }] },
};

/** An MCP server over Streamable HTTP, kept minimal because it shares the cores with what is measured. */
export async function mcp({ request, response, body, at }: Exchange, scenario: Scenario): Promise<void> {
  if (request.method !== 'POST') return void response.writeHead(405).end();
  const { id, method } = JSON.parse(body.toString());
  if (id === undefined) return void response.writeHead(202).end();
  if (method === 'tools/call' && scenario !== 'instant') await sleepUntil(at + TOOL_CALL);
  const result = RESULTS[method];
  const outcome = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  sendJson(response, { jsonrpc: '2.0', id, ...outcome });
}
