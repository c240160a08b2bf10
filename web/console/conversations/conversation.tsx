import { useEffect, useState } from 'preact/hooks';
import type { ConversationView, Turn } from '../../../src/protocol/api/conversations.ts';
import { path, request, stopperOf } from '../api.ts';
import { useCast } from '../cast.ts';
import { download } from '../files.ts';
import { count, dotted, roughly, seconds, some, when } from '../format.ts';
import { type Loading, useData, usePages, useRefresh } from '../load.ts';
import { go } from '../route.ts';
import { Action, Confirm, Form } from '../ui/actions.tsx';
import { Card, Empty, Figures, Hint, Loaded, PageHead } from '../ui/blocks.tsx';
import { FacePicture } from '../ui/face.tsx';
import { TextField } from '../ui/fields.tsx';
import { More } from '../ui/table.tsx';
import { CallsPerTool, Outcome, Questions } from './asides.tsx';
import { latencyOf, median } from './latency.ts';
import { Tags } from './tags.tsx';
import { Takeover } from './takeover.tsx';
import { TurnRow } from './turn.tsx';
import { Legend } from './waterfall.tsx';

const REFRESH_MS = 2000;
const ENDINGS = {
  stopped: 'It was stopped by an operator, or by the server.',
  left: 'The visitor left.',
  idle: 'It ended after a long silence.',
  limit: 'It ended at a daily cap.',
  failed: 'It ended with a fault on the server.',
};

export function ConversationPage({ id, call }: { id: string; call?: string }) {
  const view = useData<ConversationView>(path`/v1/conversations/${id}`);
  useRefresh(view, REFRESH_MS, view.value?.live === true);
  return (
    <>
      {!view.value && <PageHead title="Conversation" />}
      <Loaded from={view}>{(conversation) => <Conversation {...{ conversation, view, call }} />}</Loaded>
    </>
  );
}

interface Props {
  conversation: ConversationView;
  view: Loading<ConversationView>;
  call?: string;
}

function Conversation({ conversation, view, call }: Props) {
  const { id, agent_id, role, visitor, title, live, started_at, active_at } = conversation;
  const address = path`/v1/conversations/${id}`;
  const cast = useCast();
  const face = cast.faceOf(agent_id, conversation.avatar);
  const presenter = conversation.avatar?.name ?? face?.name ?? 'Reply';
  const transcript = usePages<Turn>(`${address}/transcript`);
  const startedAt = Date.parse(started_at);

  const [readAt, setReadAt] = useState(active_at);
  const hasCall = (turn: Turn) => turn.calls.some((made) => made.id === call);
  useEffect(() => {
    if (transcript.isBusy) return;
    if (call && !transcript.error && !transcript.value?.some(hasCall) && transcript.more)
      return transcript.more();
    if (readAt === active_at) return;
    setReadAt(active_at);
    transcript.reload();
  }, [active_at, transcript.isBusy]);

  const stop = stopperOf(id);
  const erase = (what: typeof address) => request(`DELETE ${what}`).then(() => go('#/conversations'));
  const agent = cast.find(agent_id);
  const about = (
    <>
      {agent ? <a href={path`#/agents/${agent_id}`}>{agent.name}</a> : cast.nameOf(agent_id)} ·{' '}
      {dotted(
        visitor ? dotted(visitor.name ?? false, visitor.id ?? false) : role,
        when(started_at),
        roughly(Date.parse(active_at) - startedAt),
      )}{' '}
      <Tags of={conversation} />
    </>
  );

  return (
    <>
      <PageHead title={title ?? 'Nothing said'} about={about} picture={<FacePicture face={face} />}>
        {live && (
          <Confirm
            label="Stop"
            look=""
            question="Stop this conversation?"
            onConfirm={() => stop().then(view.reload)}
          >
            The visitor is told that it has ended. Its record is kept.
          </Confirm>
        )}
        <Action label="Export" run={() => download(`${address}/export`, `conversation-${id}.json`)} />
        <Confirm
          label="Erase"
          look="refuse"
          question="Erase this conversation?"
          onConfirm={() => erase(address)}
        >
          All that is stored of it is deleted for good{live && ', and it ends'}.
        </Confirm>
        {visitor?.id && (
          <Confirm
            label="Erase visitor"
            look="refuse"
            question={`Erase ${visitor.name ?? visitor.id}?`}
            onConfirm={() => erase(path`/v1/visitors/${visitor.id ?? ''}`)}
          >
            All their conversations, with every agent, end and are deleted for good.
          </Confirm>
        )}
      </PageHead>
      <Loaded from={transcript}>
        {(turns) => {
          const rows = turns.map((turn) => ({ turn, latency: latencyOf(turn) }));
          const scale = Math.max(1, ...rows.map(({ latency }) => latency.end));
          const calls = turns.flatMap((turn) => turn.calls);
          const opened = turns.find(hasCall) ?? turns.find(({ said }) => said);
          const waits = rows.flatMap(({ latency }) => latency.wait ?? []);
          const usual = median(waits);
          const ended = turns.at(-1)?.ended;
          return (
            <>
              <Figures
                of={{
                  'Median time to first audio': usual === undefined ? undefined : seconds(usual),
                  'Slowest turn': usual === undefined ? undefined : seconds(Math.max(...waits)),
                  Turns: count(conversation.turns),
                  'Tool calls': count(calls.length),
                }}
              />
              {transcript.more && (
                <Hint text={`Times and calls are those of the first ${some(turns.length, 'turn')}.`} />
              )}
              <div class="with-aside">
                <div class="stack">
                  {live && <Takeover {...{ conversation, turns, presenter }} onChange={view.reload} />}
                  <Card title="Timeline" actions={<Legend />} flush>
                    {rows.map((row) => (
                      <TurnRow
                        key={row.turn.seq}
                        {...{ ...row, scale, startedAt }}
                        presenter={presenter}
                        startsOpen={row.turn === opened}
                        sought={call}
                      />
                    ))}
                    {turns.length === 0 && (
                      <Empty icon="lines" title="No turns">
                        {live ? 'They appear here as they are taken.' : 'It ended before anything was said.'}
                      </Empty>
                    )}
                    {ended && <p class="hint entry">{ENDINGS[ended]}</p>}
                    <More of={transcript} />
                  </Card>
                  {live && <Say session={id} />}
                </div>
                <div class="stack">
                  <Outcome conversation={conversation} />
                  <CallsPerTool calls={calls} />
                  <Questions turns={turns} startedAt={startedAt} />
                </div>
              </div>
            </>
          );
        }}
      </Loaded>
    </>
  );
}

function Say({ session }: { session: string }) {
  const [text, setText] = useState<string>();
  const [said, setSaid] = useState<string>();
  async function say() {
    await request(`POST ${path`/v1/interactive/session/${session}/say`}`, { text });
    setSaid(text);
    setText(undefined);
  }
  return (
    <Card title="Have the presenter say something" about="The model is not told of these words.">
      <Form submit="Say it" inline onSubmit={say}>
        <TextField
          label="Words to say"
          bare
          required
          placeholder="We close in ten minutes."
          value={text}
          onChange={setText}
        />
      </Form>
      <p class="hint text" role="status">
        {said && `Sent: ${said}`}
      </p>
    </Card>
  );
}
