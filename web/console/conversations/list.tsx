import type { ConversationView } from '../../../src/protocol/api/conversations.ts';
import { path, withQuery } from '../api.ts';
import { useCast } from '../cast.ts';
import { download } from '../files.ts';
import { count, dotted, moment, roughly } from '../format.ts';
import { usePages } from '../load.ts';
import { type Query, refine } from '../route.ts';
import { Action, Button } from '../ui/actions.tsx';
import { Empty, Loaded, PageHead } from '../ui/blocks.tsx';
import { FacePicture } from '../ui/face.tsx';
import { binder, Check, SelectField, TextField } from '../ui/fields.tsx';
import { More, Table } from '../ui/table.tsx';
import { Tags } from './tags.tsx';

/** When a day begins where the operator is, or one some days later. */
function midnight(day: string | undefined, later = 0): string | undefined {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + later);
  return date.toJSON() ?? undefined;
}

export function Conversations({ query }: { query: Query }) {
  const cast = useCast();
  const filters = {
    link_id: query.link,
    outcome: query.outcome,
    failed: query.failed,
    trial: query.trial,
    q: query.q,
    agent_id: query.agent,
    visitor_id: query.visitor,
    live: query.live,
    from: midnight(query.from),
    to: midnight(query.to, 1),
  };
  const conversations = usePages<ConversationView>('/v1/conversations', filters);
  const bind = binder(query, (change) => refine(withQuery('#/conversations', { ...query, ...change })));
  const isFiltered = Object.keys(query).length > 0;

  const summary = (conversation: ConversationView) => {
    const { id, title, agent_id, role, visitor, avatar } = conversation;
    return (
      <div class="row">
        <FacePicture face={cast.faceOf(agent_id, avatar)} size="small" />
        <div>
          <a class="cover clipped" dir="auto" href={path`#/conversations/${id}`}>
            {title ?? <em>Nothing said</em>}
          </a>
          <p class="hint clipped">
            <Tags of={conversation} />{' '}
            {dotted(
              cast.nameOf(agent_id),
              role === 'operator' && role,
              visitor?.name ?? visitor?.id ?? false,
            )}
          </p>
        </div>
      </div>
    );
  };

  return (
    <>
      <PageHead title="Conversations" about="Newest first. Audio is never stored.">
        <Action
          label="Export as CSV"
          run={() => download(withQuery('/v1/conversations.csv', filters), 'conversations.csv')}
        />
        <Button label="Refresh" icon="restart" onClick={conversations.restart} />
      </PageHead>
      <div class="card">
        <div class="filters">
          <TextField label="Words said" {...bind('q')} />
          <SelectField<string>
            label="Agent"
            placeholder="All agents"
            options={cast.options}
            {...bind('agent')}
          />
          <TextField label="Visitor's id" {...bind('visitor')} />
          <TextField label="Share link's id" {...bind('link')} />
          <TextField label="Outcome" {...bind('outcome')} />
          <TextField label="From" type="date" {...bind('from')} />
          <TextField label="To" type="date" {...bind('to')} />
          <Check
            checked={query.live === 'true'}
            onChange={(isOn) => bind('live').onChange(isOn ? 'true' : undefined)}
          >
            Only live ones
          </Check>
          <Check
            checked={query.failed === 'true'}
            onChange={(isOn) => bind('failed').onChange(isOn ? 'true' : undefined)}
          >
            Only failures
          </Check>
          <Check
            checked={query.trial === 'false'}
            onChange={(isOn) => bind('trial').onChange(isOn ? 'false' : undefined)}
          >
            No trials
          </Check>
        </div>
        <div class="flush">
          <Loaded from={conversations}>
            {(rows) => (
              <Table
                rows={rows}
                keyOf={({ id }) => id}
                columns={[
                  { title: 'Conversation', look: 'main', cell: summary },
                  { title: 'Turns', look: 'end minor', cell: ({ turns }) => count(turns) },
                  {
                    title: 'Length',
                    look: 'end minor',
                    cell: (row) => roughly(Date.parse(row.active_at) - Date.parse(row.started_at)),
                  },
                  { title: 'Started', look: 'end', cell: ({ started_at }) => moment(started_at) },
                ]}
                empty={
                  isFiltered ? (
                    <Empty icon="lines" title="None match">
                      <a href="#/conversations">Show all conversations</a>
                    </Empty>
                  ) : (
                    <Empty icon="lines" title="No conversations yet">
                      <a href="#/agents">Try an agent</a>, and its conversation appears here.
                    </Empty>
                  )
                }
              />
            )}
          </Loaded>
          <More of={conversations} />
        </div>
      </div>
    </>
  );
}
