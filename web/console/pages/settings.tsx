import { useState } from 'preact/hooks';
import type { Settings } from '../../../src/protocol/api/common.ts';
import type { Hook } from '../../../src/protocol/api/hooks.ts';
import { api, path, request } from '../api.ts';
import { useCast } from '../cast.ts';
import { count, dotted, some } from '../format.ts';
import { useData } from '../load.ts';
import { Action, Button, type Closable, Confirm, Copy, Dialog, Opener } from '../ui/actions.tsx';
import { Card, Empty, Figures, Loaded, Notice, PageHead } from '../ui/blocks.tsx';
import { SelectField, TextField, useValues } from '../ui/fields.tsx';
import { Icon } from '../ui/icon.tsx';
import { Table } from '../ui/table.tsx';

const DATABASES = { sqlite: 'SQLite', postgresql: 'PostgreSQL' };

export function SettingsPage() {
  const settings = useData<Settings>('/v1/settings');
  return (
    <>
      <PageHead title="Settings" about={settings.value?.url}>
        <a class="button" href="/openapi.json" target="_blank" rel="noopener">
          <Icon name="external" />
          OpenAPI
        </a>
      </PageHead>
      <Loaded from={settings}>
        {(value) => (
          <>
            <Figures
              of={{ Version: value.version, Database: DATABASES[value.database], Nodes: count(value.nodes) }}
            />
            <Retention settings={value} onSaved={settings.put} />
          </>
        )}
      </Loaded>
      <Hooks />
    </>
  );
}

interface RetentionProps {
  settings: Settings;
  onSaved(settings: Settings): void;
}

function Retention({ settings, onSaved }: RetentionProps) {
  const { retention_days: days, retention_is_fixed: isFixed } = settings;
  return (
    <Card
      title="Retention"
      about={isFixed ? "Set by the server's `--retention-days`." : undefined}
      actions={
        !isFixed && (
          <Opener label="Change" of="retention">
            {(close) => <RetentionDialog {...{ settings, onSaved }} onClose={close} />}
          </Opener>
        )
      }
    >
      <p>Conversations are kept for {days === null ? 'ever' : `${days} ${days === 1 ? 'day' : 'days'}`}.</p>
    </Card>
  );
}

function RetentionDialog({ settings, onSaved, onClose }: RetentionProps & Closable) {
  const [days, setDays] = useState(settings.retention_days?.toString());
  async function save() {
    // "1.000" may mean a thousand, and a guess would erase conversations.
    if (days && !/^\d+(\.\d{1,2})?$/.test(days.trim())) throw new Error('Give a number of days, such as 30.');
    onSaved(await api<Settings>('PUT /v1/settings', { retention_days: days ? Number(days) : null }));
  }
  return (
    <Dialog title="Retention" submit="Save" onSubmit={save} onClose={onClose}>
      <TextField
        label="Days to keep a conversation"
        placeholder="For ever"
        inputMode="decimal"
        value={days}
        onChange={setDays}
      />
      <Notice tone="warn" text={days && 'Older conversations are erased within a minute, for good.'} />
    </Dialog>
  );
}

function Hooks() {
  const hooks = useData<Hook[]>('/v1/webhooks');
  const cast = useCast();
  const [secret, setSecret] = useState<string>();
  const remove = (id: string) => request(`DELETE ${path`/v1/webhooks/${id}`}`).then(hooks.reload);
  const [tested, setTested] = useState<string>();
  async function test(id: string) {
    const { error } = await api<Pick<Hook, 'error'>>(`POST ${path`/v1/webhooks/${id}/test`}`);
    setTested(error ? undefined : id);
    hooks.reload();
  }
  const made = (hook: Hook) => {
    setSecret(hook.secret);
    hooks.reload();
  };
  return (
    <Card
      title="Signed webhooks"
      about="Each is told when a conversation starts, ends, is analysed or needs a person."
      flush
      actions={
        <Opener label="Add a webhook" icon="plus">
          {(close) => <NewHook agents={cast.options} onMade={made} onClose={close} />}
        </Opener>
      }
    >
      {secret && (
        <Notice tone="good" text={`Copy its signing secret now. It is not shown again.\n\`${secret}\``}>
          <Copy of="the secret" look="quiet" text={secret} />
          <Button label="Done" look="quiet" onClick={() => setSecret(undefined)} />
        </Notice>
      )}
      <Loaded from={hooks}>
        {(rows) => (
          <Table
            rows={rows}
            keyOf={({ id }) => id}
            columns={[
              {
                title: 'Address',
                look: 'main',
                cell: ({ id, url, agent_id, waiting, error }) => (
                  <>
                    <code>{url}</code>
                    <p class="hint">
                      {dotted(
                        agent_id ? cast.nameOf(agent_id) : 'Every agent',
                        waiting > 0 && `${some(waiting, 'event')} not yet taken`,
                      )}
                    </p>
                    {error && <p class="danger text">The last event did not arrive: {error}</p>}
                    {!error && tested === id && <p class="good">The test event arrived.</p>}
                  </>
                ),
              },
              {
                title: 'Actions',
                look: 'act',
                cell: ({ id, url }) => (
                  <div class="row tight">
                    <Action label="Test" of={url} look="quiet" run={() => test(id)} />
                    <Confirm
                      label="Delete"
                      of={url}
                      question="Delete this webhook?"
                      onConfirm={() => remove(id)}
                    >
                      Events that wait for it are dropped.
                    </Confirm>
                  </div>
                ),
              },
            ]}
            empty={<Empty icon="send" title="No webhooks yet" />}
          />
        )}
      </Loaded>
    </Card>
  );
}

function NewHook({
  agents,
  onMade,
  onClose,
}: Closable & { agents: Record<string, string>; onMade(hook: Hook): void }) {
  const [values, bind] = useValues<{ url?: string; agent_id?: string }>({});
  return (
    <Dialog
      title="Add a webhook"
      submit="Add"
      onSubmit={() => api<Hook>('POST /v1/webhooks', values).then(onMade)}
      onClose={onClose}
    >
      <TextField label="URL" type="url" required placeholder="https://example.com/compere" {...bind('url')} />
      <SelectField<string> label="Agent" placeholder="Every agent" options={agents} {...bind('agent_id')} />
    </Dialog>
  );
}
