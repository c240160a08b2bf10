import { until } from '../base/abort.ts';
import { redact } from '../base/redaction.ts';
import type { Agent, ServerEntry } from '../config/agent.ts';
import { missingValues, reachableServers } from '../config/personalise.ts';
import type { ServerState } from '../protocol/api/agents.ts';
import { labelOf } from '../tools/mcp/known-server.ts';
import type { McpPool } from '../tools/mcp/pool.ts';

/** Connects to a server, and says how that went and what it offers. */
export async function checkServer(
  pool: McpPool,
  agent: Pick<Agent, 'variables'>,
  written: ServerEntry,
  signal: AbortSignal,
): Promise<ServerState> {
  const [entry] = reachableServers({ ...agent, servers: [written] });
  if (!entry) {
    const needs = missingValues(agent, { ...written, fixedArguments: undefined }).join(' and ');
    const error = `It was not tried, because it needs a session that gives ${needs}.`;
    return { name: labelOf(written), ok: false, needs_visitor: true, error, tools: [] };
  }
  const source = pool.open(entry);
  try {
    await until(source.settled, signal);
    const { name, fault, facts, timings } = source;
    const allowed = entry.allowedTools && new Set(entry.allowedTools);
    const tools = (await source.tools()).map(({ name, description, readOnly }) => ({
      name,
      description,
      read_only: readOnly,
      allowed: allowed?.has(name) ?? true,
    }));
    const state = {
      name,
      ok: fault === undefined,
      error: fault,
      transport: facts?.transport,
      revision: facts?.revision,
      connect_ms: timings?.connectMs,
      list_ms: timings?.listMs,
      tools,
    };
    return redact(state, source.secrets());
  } finally {
    void source.close();
  }
}
