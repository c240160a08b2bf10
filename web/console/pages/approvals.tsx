import type { DefinedServer } from '../../../src/protocol/api/agents.ts';
import type { GrantView } from '../../../src/protocol/api/conversations.ts';
import { type Agent, APPROVALS, allowListOf, approvalOf, definitionOf, titleOf } from '../agents/settings.ts';
import { path, request } from '../api.ts';
import { moment, some } from '../format.ts';
import { useData } from '../load.ts';
import { Action } from '../ui/actions.tsx';
import { Card, Empty, Loaded, PageHead, Tag } from '../ui/blocks.tsx';
import { Table } from '../ui/table.tsx';

export function Approvals() {
  return (
    <>
      <PageHead title="Approvals" about="Which tools ask the person before they run." />
      <Policies />
      <Grants />
    </>
  );
}

function policiesOf(agent: Agent, defined?: DefinedServer[]) {
  const servers = (agent.tools ?? []).map((entry) => {
    const definition = agent.source === 'api' ? definitionOf(entry, defined) : undefined;
    const allowed = allowListOf(entry, definition);
    const tools = allowed ? some(allowed.length, 'tool') : 'Any tool';
    return { entry, source: titleOf(entry), tools, approval: approvalOf(entry, definition) };
  });
  const webhooks = (agent.webhooks ?? []).map((entry) => ({
    entry,
    source: `webhook/${entry.name}`,
    tools: some(1, 'tool'),
    approval: approvalOf(entry),
  }));
  return [...servers, ...webhooks]
    .filter(({ entry }) => !entry.disabled)
    .map((policy, index) => ({ ...policy, agent, key: `${agent.id} ${index}` }));
}

function Policies() {
  const agents = useData<Agent[]>('/v1/agents');
  const defined = useData<DefinedServer[]>('/v1/servers').value;
  return (
    <Card title="Policies" about="Each is set with its agent's tools." flush>
      <Loaded from={agents}>
        {(all) => (
          <Table
            rows={all.flatMap((agent) => policiesOf(agent, defined))}
            keyOf={({ key }) => key}
            columns={[
              {
                title: 'Tools',
                look: 'main',
                cell: ({ agent, source }) => (
                  <>
                    <a class="cover clipped" href={path`#/agents/${agent.id}/tools`}>
                      <code>{source}</code>
                    </a>
                    <p class="hint clipped">{agent.name}</p>
                  </>
                ),
              },
              { title: 'Allowed', look: 'minor', cell: ({ tools }) => tools },
              {
                title: 'Before a call',
                cell: ({ approval }) => (
                  <Tag tone={approval === 'never' ? 'warn' : 'good'}>{APPROVALS[approval]}</Tag>
                ),
              },
            ]}
            empty={
              <Empty icon="tool" title="No agent has tools of its own">
                Give <a href="#/agents">an agent</a> a server or a webhook tool, and its policy appears here.
              </Empty>
            }
          />
        )}
      </Loaded>
    </Card>
  );
}

function Grants() {
  const grants = useData<GrantView[]>('/v1/approvals');
  const revoke = (id: string) => request(`DELETE ${path`/v1/approvals/${id}`}`).then(grants.reload);
  return (
    <Card
      title="Standing grants"
      about="The tools that you have allowed always. They do not hold for visitors."
      flush
    >
      <Loaded from={grants}>
        {(rows) => (
          <Table
            rows={rows}
            keyOf={({ id }) => id}
            columns={[
              { title: 'Tool', look: 'main', cell: ({ tool }) => <code>{tool}</code> },
              { title: 'Granted', look: 'minor', cell: ({ granted_at }) => moment(granted_at) },
              {
                title: 'Actions',
                look: 'act',
                cell: ({ id, tool }) => (
                  <Action label="Revoke" of={tool} look="quiet refuse" run={() => revoke(id)} />
                ),
              },
            ]}
            empty={
              <Empty icon="check" title="No standing grants">
                One is made when you answer “always” in <code>compere chat</code>, or on your own page.
              </Empty>
            }
          />
        )}
      </Loaded>
    </Card>
  );
}
