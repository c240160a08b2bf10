import type { DefinedServer, LinkView, ServerState } from '../../../src/protocol/api/agents.ts';
import { inWords } from '../../stage/arguments.tsx';
import { api, path, request } from '../api.ts';
import { dotted, when } from '../format.ts';
import { useData } from '../load.ts';
import { Action, type Closable, Confirm, Copy, Dialog, Opener } from '../ui/actions.tsx';
import { Card, Empty, Loaded, Notice, Tag } from '../ui/blocks.tsx';
import { SelectField, TextField, useValues } from '../ui/fields.tsx';
import type { Draft } from './draft.ts';
import { Embed } from './embed.tsx';
import { allowListOf, definitionOf, type Entry, placeOf, titleOf } from './settings.ts';

/** By their seconds. */
const LIFETIMES = {
  3600: 'In an hour',
  86400: 'In a day',
  604800: 'In a week',
  2592000: 'In 30 days',
  31536000: 'In a year',
};

export function Share({ draft }: { draft: Draft }) {
  const { id, url } = draft.saved;
  const links = useData<LinkView[]>(path`/v1/agent-routes?agent_id=${id}`);
  const active = links.value?.filter(({ status }) => status === 'active') ?? [];
  const doors = [...(url ? [{ id, url, label: 'The published profile' }] : []), ...active];

  return (
    <>
      {!draft.isFixed && <Unlisted draft={draft} />}
      <Card
        title="Share links"
        about="Anyone who has a link can talk to it, within its limits."
        flush
        actions={
          <Opener label="New link" icon="plus">
            {(close) => <NewLink agent={id} onMade={links.reload} onClose={close} />}
          </Opener>
        }
      >
        <Loaded from={links}>
          {(all) => (
            <>
              {[...active, ...all.filter((link) => !active.includes(link))].map((link) => (
                <Link key={link.id} link={link} onRevoked={links.reload} />
              ))}
              {all.length === 0 && (
                <Empty icon="external" title="No links yet">
                  Make one to send to people, or to put the agent on a site.
                </Empty>
              )}
            </>
          )}
        </Loaded>
      </Card>
      <Embed draft={draft} doors={doors} />
    </>
  );
}

/** The API shares no agent whose servers lack an allow-list. */
function Unlisted({ draft: { saved, values, save } }: { draft: Draft }) {
  const defined = useData<DefinedServer[]>('/v1/servers').value;
  const isUnlisted = (entry: Entry) => !entry.disabled && !allowListOf(entry, definitionOf(entry, defined));
  const unlisted = defined ? (values.tools ?? []).filter(isUnlisted) : [];
  if (unlisted.length === 0) {
    const isUnsaved = defined && saved.tools?.some(isUnlisted);
    return isUnsaved ? <Notice tone="warn" text="Before you share it, save its allowed tools." /> : null;
  }

  async function allowAll() {
    const states = await api<ServerState[]>(`GET ${path`/v1/agents/${saved.id}/servers`}`);
    const listed = (entry: Entry) => {
      const state = states[placeOf(entry, saved)];
      if (!state?.ok)
        throw new Error(`The tools of ${titleOf(entry)} cannot be listed. ${state?.error ?? ''}`);
      return { ...entry, allowed_tools: state.tools.map(({ name }) => name) };
    };
    await save({ tools: values.tools?.map((entry) => (isUnlisted(entry) ? listed(entry) : entry)) });
  }

  const names = new Intl.ListFormat('en').format(unlisted.map(titleOf));
  return (
    <Notice tone="warn" text={`Before you share it, say which tools of ${names} visitors may use.`}>
      <div class="row wrap tight">
        <a class="button quiet" href={path`#/agents/${saved.id}/tools`}>
          Choose tools
        </a>
        <Action label="Allow all the present ones" look="quiet" run={allowAll} />
      </div>
    </Notice>
  );
}

function Link({ link, onRevoked }: { link: LinkView; onRevoked(): void }) {
  const { id, label = 'Link', url, status, created_at, expires_at, revoked_at } = link;
  const isActive = status === 'active';
  const end = revoked_at ?? expires_at;
  const revoke = () => request(`POST ${path`/v1/agent-routes/${id}/revoke`}`).then(onRevoked);
  return (
    <div class="entry entry-head">
      <div>
        <div class="row wrap tight">
          <h3>{label}</h3>
          <Tag tone={isActive ? 'good' : undefined}>{inWords(status)}</Tag>
        </div>
        {isActive && (
          <a class="clipped address" href={url} target="_blank" rel="noopener noreferrer">
            {url}
          </a>
        )}
        <p class="hint">
          {dotted(
            `Made ${when(created_at)}`,
            end ? `${isActive ? 'expires' : status} ${when(end)}` : 'never expires',
          )}
        </p>
      </div>
      {isActive && (
        <>
          <Copy of={label} look="quiet" text={url} />
          <Confirm label="Revoke" of={label} question={`Revoke ${label}?`} onConfirm={revoke}>
            It stops working at once, on any site that embeds it too. The sessions that came by it end.
          </Confirm>
        </>
      )}
    </div>
  );
}

function NewLink({ agent, onMade, onClose }: Closable & { agent: string; onMade(): void }) {
  const [{ label, lifetime }, bind] = useValues<{ label?: string; lifetime?: string }>({});
  const make = () =>
    request(`POST ${path`/v1/agents/${agent}/routes`}`, {
      label,
      validity_seconds: lifetime && Number(lifetime),
    }).then(onMade);
  return (
    <Dialog title="New link" submit="Make the link" onSubmit={make} onClose={onClose}>
      <TextField label="Label" hint="Only you see it." placeholder="Website" {...bind('label')} />
      <SelectField<string> label="Expires" placeholder="Never" options={LIFETIMES} {...bind('lifetime')} />
    </Dialog>
  );
}
