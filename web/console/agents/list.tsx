import { useState } from 'preact/hooks';
import type { AvatarView } from '../../../src/protocol/api/presenters.ts';
import { api, path } from '../api.ts';
import { useCast } from '../cast.ts';
import { dotted, some } from '../format.ts';
import { go } from '../route.ts';
import { type Closable, Dialog, Opener } from '../ui/actions.tsx';
import { Empty, Loaded, PageHead, Tag } from '../ui/blocks.tsx';
import { FacePicture } from '../ui/face.tsx';
import { SelectField, TextField, useValues } from '../ui/fields.tsx';
import { unsaved } from './draft.ts';
import { type Agent, type AgentSettings, hasDemoTools } from './settings.ts';
import { TEMPLATES } from './templates.ts';

const TITLES = Object.fromEntries(Object.entries(TEMPLATES).map(([key, { title }]) => [key, title]));

export function Agents() {
  const { agents, faceOf } = useCast();
  return (
    <>
      <PageHead title="Agents" about="Each is a presenter with an instruction, a model and tools.">
        <Opener label="New agent" icon="plus" look="filled">
          {(close) => <NewAgent onClose={close} />}
        </Opener>
      </PageHead>
      <Loaded from={agents}>
        {(all) =>
          all.length === 0 ? (
            <div class="card">
              <Empty icon="prompt" title="No agents yet">
                Make one with New agent. It needs only a name, and you can talk to it at once.
              </Empty>
            </div>
          ) : (
            <ul class="tiles">
              {all.map((agent) => (
                <AgentTile key={agent.id} agent={agent} face={faceOf(agent.id)} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </>
  );
}

function AgentTile({ agent, face }: { agent: Agent; face?: AvatarView }) {
  const { id, name, instruction, tools = [], webhooks = [], fault, warnings } = agent;
  const sources = dotted(
    hasDemoTools(agent) && 'Demo tools',
    tools.length > 0 && some(tools.length, 'server'),
    webhooks.length > 0 && some(webhooks.length, 'webhook tool'),
  );
  return (
    <li class="card padded tile">
      <div class="row">
        <FacePicture face={face} />
        <div>
          <h2>
            <a class="cover" href={path`#/agents/${id}`}>
              {name}
            </a>
          </h2>
          <p class="hint clipped">{dotted(face?.name, agent.in_effect?.llm_model)}</p>
        </div>
      </div>
      <p class="excerpt" dir="auto">
        {fault ?? instruction ?? 'No instruction yet.'}
      </p>
      <p class="tags">
        <Tag>{sources || 'No tools'}</Tag>
        {agent.source === 'config' && <Tag>From the config</Tag>}
        {agent.url && <Tag tone="good">Published</Tag>}
        {unsaved.has(id) && <Tag tone="warn">Unsaved edits</Tag>}
        {warnings.length > 0 && <Tag tone="warn">{some(warnings.length, 'warning')}</Tag>}
        {fault && <Tag tone="danger">Cannot run</Tag>}
      </p>
    </li>
  );
}

function NewAgent({ onClose }: Closable) {
  const [values, bind] = useValues<AgentSettings>({});
  const [template, setTemplate] = useState<keyof typeof TEMPLATES>('demo');
  const settings: AgentSettings = TEMPLATES[template].settings;
  async function create() {
    const { id } = await api<Agent>('POST /v1/agents', {
      ...settings,
      ...values,
      instruction: values.instruction ?? settings.instruction,
    });
    go(path`#/agents/${id}`);
  }
  return (
    <Dialog title="New agent" submit="Create" onSubmit={create} onClose={onClose}>
      <TextField label="Name" hint="Visitors do not see it." required {...bind('name')} />
      <SelectField
        label="Start from"
        options={TITLES}
        value={template}
        onChange={(next = 'demo') => setTemplate(next as typeof template)}
      />
      <TextField
        label="Instruction"
        rows={3}
        placeholder={settings.instruction ?? 'Help visitors find their way around the museum.'}
        {...bind('instruction')}
      />
    </Dialog>
  );
}
