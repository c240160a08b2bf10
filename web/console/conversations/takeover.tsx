import { useEffect, useState } from 'preact/hooks';
import type { ConversationView, Turn } from '../../../src/protocol/api/conversations.ts';
import { path, request } from '../api.ts';
import { Action, Form } from '../ui/actions.tsx';
import { Card, Hint } from '../ui/blocks.tsx';
import { TextField } from '../ui/fields.tsx';

/** Well inside the server's patience, even in a hidden tab, whose timers run once a minute. */
const RENEW_MS = 30_000;
const LAST_LINES = 12;

interface Props {
  conversation: ConversationView;
  turns: Turn[];
  presenter: string;
  onChange(): void;
}

/** Lets the operator answer in the model's place. */
export function Takeover({ conversation: { id, person }, turns, presenter, onChange }: Props) {
  const key = `compere-takeover-${id}`;
  // The name by which this tab holds the conversation, which outlasts a reload.
  const operator = sessionStorage.getItem(key);
  const isMine = person === 'present' && operator !== null;
  const [text, setText] = useState<string>();
  const post = (action: string, body: object) =>
    request(`POST ${path`/v1/conversations/${id}/${action}`}`, body);

  async function take() {
    const name = crypto.getRandomValues(new Uint32Array(2)).join('-');
    sessionStorage.removeItem(key);
    await post('takeover', { operator: name });
    sessionStorage.setItem(key, name);
    onChange();
  }
  async function reply() {
    await post('reply', { operator, text });
    setText(undefined);
    onChange();
  }
  async function release() {
    await post('release', { operator }).finally(() => sessionStorage.removeItem(key));
    onChange();
  }
  useEffect(() => {
    if (!isMine) return;
    const renew = () => post('takeover', { operator }).catch(onChange);
    const timer = setInterval(renew, RENEW_MS);
    return () => clearInterval(timer);
  }, [isMine]);

  const about = isMine
    ? 'The model keeps quiet. The presenter says what you write.'
    : {
        waiting: 'They have asked for a person.',
        present: 'Someone else has taken over.',
        none: 'You can step in at any time.',
      }[person ?? 'none'];
  return (
    <Card
      title={isMine ? 'You are answering' : 'Live'}
      about={about}
      actions={
        isMine ? (
          <Action label="Hand back" run={release} />
        ) : (
          person !== 'present' && <Action label="Take over" look="filled" run={take} />
        )
      }
    >
      <div class="stack" role="log" aria-label="Latest words">
        {linesOf(turns, presenter).map(([speaker, words], index) => (
          <div key={index} class="line">
            <span>{speaker}</span>
            <p class="text" dir="auto">
              {words}
            </p>
          </div>
        ))}
      </div>
      {turns.length === 0 && <Hint text="Nothing has been said yet." />}
      {isMine && (
        <Form submit="Send" inline onSubmit={reply}>
          <TextField label="Your reply" bare required value={text} onChange={setText} />
        </Form>
      )}
    </Card>
  );
}

function linesOf(turns: Turn[], presenter: string) {
  return turns
    .flatMap(({ said, reply, announcements = [] }) => [
      ['Visitor', said],
      [presenter, reply],
      ...announcements.map(({ text, by }) => [by === 'person' ? 'Staff' : presenter, text]),
    ])
    .filter(([, words]) => words)
    .slice(-LAST_LINES);
}
