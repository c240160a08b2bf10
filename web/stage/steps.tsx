import { Fragment } from 'preact';
import type { Entry, ToolEntry } from '../client/transcript.ts';
import { Icon } from './icon.tsx';

export const WORKING = 'Working it out';

type StepsEntry = { kind: 'steps'; seq: number; steps: ToolEntry[] };

/** Whether a call is a piece of the model's own code. */
export const isStep = ({ tool }: ToolEntry) => tool === 'run_code';

/** All the steps of a turn become one entry, where the first stood. */
export function gatherSteps(entries: Entry[]): (Entry | StepsEntry)[] {
  let steps: ToolEntry[] = [];
  return entries.flatMap((entry): Entry | StepsEntry | [] => {
    if (entry.kind === 'user') steps = [];
    if (entry.kind !== 'tool' || !isStep(entry)) return entry;
    return steps.push(entry) === 1 ? { kind: 'steps', seq: entry.seq, steps } : [];
  });
}

export function Steps({ steps }: { steps: ToolEntry[] }) {
  return (
    <details class="folded">
      <summary class="chip">
        <Icon name={steps.every(({ result }) => result) ? 'check' : 'spinner'} />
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
