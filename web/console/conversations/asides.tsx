import type { ConversationView, TimedCall, Turn } from '../../../src/protocol/api/conversations.ts';
import { path } from '../api.ts';
import { dotted, duration, elapsed, roughly } from '../format.ts';
import { Card, Hint, Meter, Notice } from '../ui/blocks.tsx';
import { Answer } from './answer.tsx';
import { median, runTime } from './latency.ts';

const KINDS = { approval: 'Asked', form: 'A form', url: 'A link' };

export function Outcome({ conversation: { analysis, analysis_error } }: { conversation: ConversationView }) {
  if (!analysis && !analysis_error) return null;
  return (
    <Card title="Outcome">
      <Notice tone="danger" text={analysis_error} />
      {analysis?.summary && (
        <p class="text" dir="auto">
          {analysis.summary}
        </p>
      )}
      {Object.entries(analysis?.fields ?? {}).map(([name, value]) => (
        <p key={name} class="row apart wrap">
          <code>{name}</code>
          {value === null ? (
            <span class="hint">Not said</span>
          ) : (
            <strong class="text">{inWords(value)}</strong>
          )}
        </p>
      ))}
    </Card>
  );
}

function inWords(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function CallsPerTool({ calls }: { calls: TimedCall[] }) {
  const tools = [...new Set(calls.map(({ tool }) => tool))]
    .map((tool) => ({ tool, own: calls.filter((call) => call.tool === tool) }))
    .sort((one, other) => other.own.length - one.own.length);
  return (
    <Card title="Calls per tool">
      {tools.length === 0 && <Hint text="No tool was called." />}
      {tools.map(({ tool, own }) => {
        const usual = median(own.flatMap((call) => runTime(call) ?? []));
        const failures = own.filter(({ ok, failure }) => ok === false && failure !== 'denied').length;
        const time = usual !== undefined && `${own.length > 1 ? 'median ' : ''}${duration(usual)}`;
        return (
          <div key={tool} class="spent">
            <p class="row apart">
              <a class="clipped" href={path`#/tools/${tool}`}>
                <code>{tool}</code>
              </a>
              <strong>{own.length}</strong>
            </p>
            <Meter stage="tool" share={own.length / (tools[0]?.own.length ?? 1)} />
            <p class="hint">
              {time}
              {time && failures > 0 && ' · '}
              {failures > 0 && <span class="danger">{failures} failed</span>}
            </p>
          </div>
        );
      })}
    </Card>
  );
}

export function Questions({ turns, startedAt }: { turns: Turn[]; startedAt: number }) {
  const asked = turns.flatMap(({ at, calls }) =>
    calls.flatMap(({ tool, questions }) =>
      questions.map((question) => ({ tool, question, at: Date.parse(at) + question.asked - startedAt })),
    ),
  );
  return (
    <Card title="Approvals">
      {asked.length === 0 && <Hint text="Nothing was asked." />}
      {asked.map(({ tool, question, at }, index) => (
        <div key={index}>
          <p class="row apart">
            <code class="clipped">{tool}</code>
            <Answer question={question} />
          </p>
          <p class="hint">
            {dotted(
              `${KINDS[question.kind]} at ${elapsed(at)}`,
              question.answer &&
                question.closed !== undefined &&
                `answered in ${roughly(question.closed - question.asked)}`,
            )}
          </p>
        </div>
      ))}
      <p class="hint footnote">Time spent waiting for a person is left out of the latency figures.</p>
    </Card>
  );
}
