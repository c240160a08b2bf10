import { until } from '../base/abort.ts';
import type { ServerEntry } from '../config/agent.ts';
import type { ServerState } from '../protocol/api/agents.ts';
import type { McpPool } from '../tools/mcp/pool.ts';
import { redact } from '../tools/redaction.ts';

/** Connects to a server, and says how that went and what it offers. */
export async function checkServer(
  pool: McpPool,
  entry: ServerEntry,
  signal: AbortSignal,
): Promise<ServerState> {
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
