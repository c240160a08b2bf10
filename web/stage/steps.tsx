import { Fragment } from 'preact';
import type { CompereClient } from '../client/client.ts';
import type { Entry, ToolEntry } from '../client/transcript.ts';
import { Running } from './call.tsx';
import { Icon } from './icon.tsx';

const WORKING = 'Working it out';

type StepsEntry = { kind: 'steps'; seq: number; steps: ToolEntry[] };

/** Whether a call is a piece of the model's own code. */
const isStep = ({ tool }: ToolEntry) => tool === 'run_code';

/** All the steps of a turn become one entry, where the first stood. */
export function gatherSteps(entries: Entry[]): (Entry | StepsEntry)[] {
  let steps: ToolEntry[] = [];
  return entries.flatMap((entry): Entry | StepsEntry | [] => {
    if (entry.kind === 'user') steps = [];
    if (entry.kind !== 'tool' || !isStep(entry)) return entry;
    return steps.push(entry) === 1 ? { kind: 'steps', seq: entry.seq, steps } : [];
  });
}

interface StepsProps {
  client: CompereClient;
  steps: ToolEntry[];
  isOperator: boolean;
}

/** Only the operator may read the code. */
export function Steps({ client, steps, isOperator }: StepsProps) {
  const running = steps.find(({ result }) => !result);
  if (running) return <Running client={client} entry={running} name={WORKING} />;
  if (!isOperator) return null;
  return (
    <details class="folded">
      <summary class="chip">
        <Icon name="check" />
        <span class="chip-name">{WORKING}</span>
        <span class="chip-note">{steps.length === 1 ? '1 step' : `${steps.length} steps`}</span>
        <Icon name="chevron" />
      </summary>
      {steps.map(({ call, arguments: { code }, result }) => (
        <Fragment key={call}>
          <pre class="text">{String(code ?? '')}</pre>
          <p class={result?.error ? 'text fault' : 'text'}>{result?.error ?? result?.printed}</p>
        </Fragment>
      ))}
    </details>
  );
}
