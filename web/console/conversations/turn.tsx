import { useEffect, useRef, useState } from 'preact/hooks';
import type { TimedCall, Turn } from '../../../src/protocol/api/conversations.ts';
import { exactJson } from '../../stage/arguments.tsx';
import { Markdown } from '../../stage/markdown.tsx';
import { count, dotted, duration, elapsed, seconds } from '../format.ts';
import { Notice } from '../ui/blocks.tsx';
import { Icon } from '../ui/icon.tsx';
import { Answer } from './answer.tsx';
import { type Latency, runTime } from './latency.ts';
import { Strip, Waterfall } from './waterfall.tsx';

/** Characters of a turn that its row shows. A longer one is given whole beneath. */
const IN_ROW = 160;
const LAST_HEARD = 40;
const ANNOUNCERS = { page: 'The page had it say', operator: 'You had it say', person: 'Staff' };
const HANDOVER = {
  requested: 'A person was asked for',
  joined: 'A person took over',
  released: 'The person handed back',
  vanished: 'The person went silent',
  nobody_came: 'Nobody came',
};

interface Props {
  turn: Turn;
  latency: Latency;
  /** The ms that a whole strip stands for. */
  scale: number;
  startedAt: number;
  presenter: string;
  startsOpen: boolean;
  /** The call that the address names. */
  sought?: string;
}

export function TurnRow({ turn, latency, scale, startedAt, presenter, startsOpen, sought }: Props) {
  const [isOpen, setOpen] = useState(startsOpen);
  const { said, cause, reply, heard, tokens } = turn;
  const isLong = said !== undefined && said.length > IN_ROW;
  return (
    <details class="turn" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <Icon name="chevron" />
        <span class="hint">{elapsed(Date.parse(turn.at) - startedAt)}</span>
        <span class="clipped said" dir="auto">
          {said?.slice(0, IN_ROW) ?? <em>{cause === 'news' ? 'A late result' : 'Opening'}</em>}
          {isLong && '…'}
        </span>
        <span class="remark">
          <Remark turn={turn} />
        </span>
        <Strip spans={latency.spans} scale={scale} />
        <span class="figure">{latency.wait === undefined ? '' : seconds(latency.wait)}</span>
      </summary>
      {isOpen && (
        <div class="stack turn-body">
          {latency.spans.length > 0 && <Waterfall latency={latency} />}
          {isLong && (
            <div class="line">
              <span>{cause === 'speech' ? 'Said' : 'Typed'}</span>
              <p class="text" dir="auto">
                {said}
              </p>
            </div>
          )}
          {turn.calls.map((call) => (
            <Call key={call.id} call={call} isSought={call.id === sought} />
          ))}
          {reply && (
            <div class="line">
              <span>{presenter}</span>
              <Markdown text={reply} />
            </div>
          )}
          {turn.sources?.map(({ document, place, excerpt }, index) => (
            <div key={index} class="line">
              <span>Source</span>
              <p class="text" dir="auto">
                <strong>{dotted(document, place)}</strong> {excerpt}
              </p>
            </div>
          ))}
          {turn.announcements?.map(({ text, by }, index) => (
            <div key={index} class="line">
              <span>{ANNOUNCERS[by]}</span>
              <p class="text" dir="auto">
                {text}
              </p>
            </div>
          ))}
          {turn.unbacked_claims?.map((sentence, index) => (
            <Notice key={index} tone="danger" text={`No successful call backs this claim: “${sentence}”`} />
          ))}
          <Notice tone="danger" text={turn.error} />
          <p class="hint">
            {dotted(
              ...(turn.handover ?? []).map((change) => HANDOVER[change]),
              heard !== undefined &&
                (heard > 0
                  ? `Interrupted after “…${reply.slice(0, heard).slice(-LAST_HEARD)}”`
                  : 'Interrupted before a word was heard'),
              tokens && tokens.input > 0 && `${count(tokens.input)} tokens in, ${count(tokens.output)} out`,
            )}
          </p>
        </div>
      )}
    </details>
  );
}

function Remark({ turn: { outcome, calls, unbacked_claims } }: { turn: Turn }) {
  const approval = calls.flatMap(({ questions }) => questions).findLast(({ kind }) => kind === 'approval');
  const failures = calls.filter(({ ok, failure }) => ok === false && failure !== 'denied').length;
  if (unbacked_claims) return <span class="danger">Unbacked claim</span>;
  if (outcome === 'failed') return <span class="danger">Failed</span>;
  if (failures > 0) return <span class="danger">{failures} failed</span>;
  if (approval) return <Answer question={approval} />;
  return outcome === 'interrupted' ? <span class="hint">Interrupted</span> : null;
}

function Call({ call, isSought }: { call: TimedCall; isSought: boolean }) {
  const { tool, result, displays } = call;
  const summary = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!isSought) return;
    summary.current?.scrollIntoView({ block: 'center' });
    summary.current?.focus();
  }, [isSought]);
  const ms = runTime(call);
  const outcome = outcomeOf(call);
  return (
    <details class="sunken call" open={isSought}>
      <summary ref={summary}>
        <Icon name="chevron" />
        <code class="clipped">{tool}</code>
        <span class={outcome === 'Failed' ? 'danger' : 'hint'}>
          {dotted(call.from_app && 'From an app', outcome, ms !== undefined && duration(ms))}
        </span>
      </summary>
      <dl>
        <dt class="hint">Arguments</dt>
        <dd>
          <pre class="text">{exactJson(call.arguments)}</pre>
        </dd>
        <dt class="hint">What the model read</dt>
        <dd>
          <pre class="text">{result ?? 'Nothing yet'}</pre>
        </dd>
        {call.detail && (
          <>
            <dt class="hint">Why it failed</dt>
            <dd>
              <pre class="text">{call.detail}</pre>
            </dd>
          </>
        )}
        {displays.length > 0 && (
          <>
            <dt class="hint">What it put on the screen</dt>
            <dd>
              <pre class="text">{exactJson(displays)}</pre>
            </dd>
          </>
        )}
      </dl>
    </details>
  );
}

function outcomeOf({ ok, failure }: TimedCall): string {
  if (ok === undefined) return 'Not finished';
  return ok ? 'Worked' : failure === 'denied' ? 'Declined' : 'Failed';
}
