import { usageError } from '../../base/errors.ts';
import type { Agent, ServerEntry } from '../../config/agent.ts';
import { checkServer } from '../../runtime/check-server.ts';
import { type DescriptionProblem, reviewDescriptions } from '../../tools/mcp/descriptions.ts';
import { labelOf } from '../../tools/mcp/known-server.ts';
import type { McpPool } from '../../tools/mcp/pool.ts';
import { agentFrom, type CommandOptions, stopSignal, withRuntime } from '../context.ts';
import { print } from '../output.ts';

type Report = Awaited<ReturnType<typeof reportOn>>;

export async function testServers(name: string | undefined, options: CommandOptions): Promise<void> {
  const agent = await agentFrom(options, { needsModel: false });
  const { servers } = agent;
  const isMeant = (entry: ServerEntry) => name === undefined || labelOf(entry) === name;
  const named = servers.filter(isMeant);
  // An entry without a name goes by its server's own, which is known only once it has connected.
  const entries = named.length > 0 ? named : servers.filter((entry) => entry.name === undefined);
  const all = await withRuntime(({ pool }) =>
    Promise.all(entries.map((entry) => reportOn(pool, agent, entry))),
  );
  const reports = named.length > 0 ? all : all.filter((report) => report.name === name);
  if (name !== undefined && reports.length === 0) {
    throw usageError(`There is no MCP server named "${name}".`, 'See `compere mcp list`.');
  }

  const problems = reviewDescriptions(reports.flatMap(({ tools }) => tools));
  const results = reports.map(({ tools, ...report }) => {
    const names = tools.map((tool) => tool.name);
    return { ...report, tools: names, problems: problems.filter(({ tool }) => names.includes(tool)) };
  });
  const lines = [...reports.map(describeServer), ...problems.map(describeProblem)];
  print(options, results, lines.join('\n') || 'There are no MCP servers.');
  if (reports.some(({ ok, needs_visitor }) => !ok && !needs_visitor)) process.exitCode = 1;
}

/** With only the tools that the model would see, by their full names. */
async function reportOn(pool: McpPool, agent: Agent, entry: ServerEntry) {
  const state = await checkServer(pool, agent, entry, stopSignal);
  const allowed = state.tools.filter((tool) => tool.allowed);
  return {
    ...state,
    tools: allowed.map(({ name, description }) => ({ name: `${state.name}/${name}`, description })),
  };
}

function describeServer({ name, error, transport, revision, connect_ms, list_ms, tools }: Report): string {
  if (error) return `${name}: failed. ${error}`;
  const count = `${tools.length} ${tools.length === 1 ? 'tool' : 'tools'}`;
  return `${name}: ok. ${transport}, revision ${revision}, connected in ${connect_ms} ms, ${count} listed in ${list_ms} ms.`;
}

function describeProblem(found: DescriptionProblem): string {
  return found.problem === 'no_description'
    ? `${found.tool} has no description, so the model has only its name to go by.`
    : `${found.tool} and ${found.like} have descriptions too alike to choose between.`;
}
