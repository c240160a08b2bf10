// LiveKit Agents, with every conversation in this one process.
import { initializeLogger, llm, voice } from '@livekit/agents';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { INSTRUCTION } from '../../script/lines.ts';
import { servePeer } from '../peer.ts';
import { endpoints } from '../side.ts';
import { createSession, type Settings } from './session.ts';
import { attach } from './transport.ts';
import { startTurnModel } from './turn-model.ts';

const FILLER = 'One moment, please.';

initializeLogger({ pretty: false, level: 'error' });

const executor = await startTurnModel();

/** LiveKit's package has no MCP client, so it gets the official one, shared by all its conversations. */
const clients = new Map<string, ReturnType<typeof connect>>();

async function connect(url: string) {
  const client = new Client({ name: 'livekit', version: '1.0.0' });
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  return { client, ...(await client.listTools()) };
}

async function toolsAt(url: string, withFiller: boolean) {
  if (!clients.has(url)) clients.set(url, connect(url));
  const { client, tools } = await clients.get(url)!;
  return tools.map(({ name, description = '', inputSchema }) =>
    llm.tool({
      name,
      description,
      parameters: inputSchema as never,
      execute(input: Record<string, unknown>, { ctx }) {
        const call = async () => (await client.callTool({ name, arguments: input })).content;
        return withFiller ? ctx.filler(FILLER, call) : call();
      },
    }),
  );
}

await servePeer<Settings>(async (socket, order) => {
  const tools = await toolsAt(endpoints(order.providers, order.scenario).mcp, order.variant === 'filler');
  const session = createSession(order, executor);
  attach(session, socket);
  socket.on('close', () => session.close());
  await session.start({ agent: new voice.Agent({ instructions: INSTRUCTION, tools }), record: false });
});
