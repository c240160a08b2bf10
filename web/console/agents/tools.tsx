import type { DefinedServer, LinkView, ServerState } from '../../../src/protocol/api/agents.ts';
import { api, path } from '../api.ts';
import { useData, useLoad } from '../load.ts';
import { Button, Opener } from '../ui/actions.tsx';
import { Card, Empty, Hint, Notice } from '../ui/blocks.tsx';
import { DeclaredTools } from './declared-tools.tsx';
import type { Draft } from './draft.ts';
import { Server } from './server.tsx';
import { ServerDialog } from './server-dialog.tsx';
import { definitionOf, type Entry, hasDemoTools, identityOf, placeOf } from './settings.ts';

export function AgentTools({ draft }: { draft: Draft }) {
  const { saved, values, isFixed, edit, save } = draft;
  const defined = useData<DefinedServer[]>('/v1/servers').value ?? [];
  const links = useData<LinkView[]>(path`/v1/agent-routes?agent_id=${saved.id}`).value;
  const isShared = links?.some(({ status }) => status === 'active');

  const states = useLoad(`${saved.tools?.map(identityOf)}`, (signal) =>
    api<ServerState[]>(`GET ${path`/v1/agents/${saved.id}/servers`}`, undefined, { signal }),
  );
  const stateOf = (entry: Entry, index: number) => states.value?.[isFixed ? index : placeOf(entry, saved)];

  const entries = values.tools ?? [];
  const connect = (tools: Entry[]) => save({ tools }).then(states.reload);
  // Visitors are using it, so a new server's tools wait to be ticked.
  const add = (entry: Entry) => connect([...entries, isShared ? { allowed_tools: [], ...entry } : entry]);

  return (
    <>
      <Card
        title="MCP servers"
        flush
        actions={
          <>
            {entries.length > 0 && (
              <Button label="Check again" look="quiet" isBusy={states.isBusy} onClick={states.reload} />
            )}
            {!isFixed && (
              <Opener label="Add a server" icon="plus">
                {(close) => (
                  <ServerDialog
                    offered={defined.filter(({ name }) => !entries.some((entry) => entry.name === name))}
                    onSave={add}
                    onClose={close}
                  />
                )}
              </Opener>
            )}
          </>
        }
      >
        <Notice tone="danger" text={states.error} />
        {entries.map((entry, index) => (
          <Server
            key={`${identityOf(entry)} ${index}`}
            entry={entry}
            state={stateOf(entry, index)}
            isChecking={states.isBusy}
            definition={isFixed ? undefined : definitionOf(entry, defined)}
            isFixed={isFixed}
            onChange={(next) => edit({ tools: entries.with(index, next) })}
            onSave={(next) => connect(entries.with(index, next))}
            onRemove={() => edit({ tools: entries.toSpliced(index, 1) })}
          />
        ))}
        {entries.length === 0 && <NoServers draft={draft} />}
      </Card>
      <DeclaredTools draft={draft} kind="webhooks" />
      <DeclaredTools draft={draft} kind="page_tools" />
    </>
  );
}

function NoServers({ draft: { values, edit, isFixed } }: { draft: Draft }) {
  if (hasDemoTools(values)) {
    return (
      <Empty icon="tool" title="It has the demo tools">
        <Hint text="A video player and a calculator. Your first server or webhook tool takes their place." />
        <Button label="Use no tools" look="quiet" onClick={() => edit({ tools: [] })} />
      </Empty>
    );
  }
  return (
    <Empty icon="tool" title="No servers">
      {!isFixed && <Hint text="Add one by its URL, or by its name in the server's config." />}
      {!isFixed && !values.webhooks?.length && (
        <Button
          label="Use the demo tools"
          look="quiet"
          onClick={() => edit({ tools: undefined, webhooks: undefined })}
        />
      )}
    </Empty>
  );
}
