import type { CompereClient } from '../client/client.ts';
import type { Decision, Entry, ToolEntry } from '../client/transcript.ts';
import { Arguments } from './arguments.tsx';
import { labelOf } from './asking.ts';
import { type Props, useSeconds } from './hooks.ts';
import { Icon, type IconName } from './icon.tsx';
import type { MediaFloor } from './media-floor.ts';
import { displaysOf, isForPanel, Result, titleOf } from './results.tsx';

const DECIDED = {
  once: 'You allowed this.',
  conversation: 'You allowed this for the whole conversation.',
  always: 'You allowed this from now on.',
  deny: 'You did not allow this.',
  decline: 'You declined.',
  cancel: 'You cancelled.',
};

/** A call in the thread. A visitor sees what it showed, what they decided and what went wrong, and no more. */
export function Call({ client, view, floor, entry }: Props & { floor: MediaFloor; entry: ToolEntry }) {
  const { call, result, decisions = [] } = entry;
  const isOperator = view.session?.role === 'operator';
  if (decisions.some(({ isOpen }) => isOpen)) return null;
  if (decisions.length === 0 && entry.tool.startsWith('compere/') && !isOperator) return null;
  if (!result) {
    const name = isOperator ? entry.tool : labelOf(entry);
    return <Running {...{ client, entry, name }} />;
  }

  const displays = displaysOf(entry);
  const shown = view.shown.find((each) => each.call === call);
  const isNews = decisions.length > 0 || (!result.ok && !wasMended(entry, view.transcript));
  return (
    <>
      {(isOperator || isNews) && <Outcome entry={entry} isOperator={isOperator} />}
      {displays.length > 0 && !isForPanel(entry) && (
        <Result {...{ client, view, floor, entry }} fresh={shown?.fresh ?? false} />
      )}
      {isForPanel(entry) && !shown && (
        <button type="button" class="chip" onClick={() => client.showResult(call)}>
          <Icon name="restart" />
          <span class="chip-name">{titleOf(entry)}</span>
          <span class="chip-note">Show again</span>
        </button>
      )}
    </>
  );
}

export function Running({ client, entry, name }: { client: CompereClient; entry: ToolEntry; name: string }) {
  const seconds = useSeconds();
  const { progress = 0, total, message } = entry.progress ?? {};
  return (
    <div class="chip running">
      <Icon name="spinner" />
      <span class="chip-name">{message ?? name}</span>
      <span class="chip-note">
        {total ? `${Math.round(100 * Math.min(1, progress / total))}%` : seconds > 2 && `${seconds} s`}
      </span>
      <button type="button" aria-label={`Cancel ${name}`} onClick={() => client.cancel(entry.call)}>
        Cancel
      </button>
      {!!total && <progress aria-label={name} value={progress} max={total} />}
    </div>
  );
}

/** A model often gets a call wrong, and then right. One that may have gone through is never passed over. */
function wasMended(entry: ToolEntry, transcript: Entry[]): boolean {
  if (entry.result?.failure) return false;
  for (const later of transcript.slice(transcript.lastIndexOf(entry) + 1)) {
    if (later.kind === 'user') break;
    if (later.kind === 'tool' && later.tool === entry.tool) return true;
  }
  return false;
}

function Outcome({ entry, isOperator }: { entry: ToolEntry; isOperator: boolean }) {
  const { decisions = [], result } = entry;
  const [icon, outcome] = outcomeOf(entry, isOperator);
  const values = Object.assign({}, ...decisions.map(valuesOf));
  const hasValues = Object.keys(values).length > 0;
  const words = [...decisions.map(decisionInWords), outcome].join(' ').trim();
  const line = (
    <>
      <Icon name={icon} />
      <span class="chip-name">
        {isOperator ? <code>{entry.tool}</code> : <strong>{labelOf(entry)}</strong>}
        {words && <span class="chip-outcome">{words}</span>}
      </span>
      {isOperator && result?.ok && <span class="chip-note">{duration(result.ms)}</span>}
    </>
  );
  if (!hasValues) return <div class="chip">{line}</div>;
  return (
    <details class="folded">
      <summary class="chip">
        {line}
        <Icon name="chevron" />
      </summary>
      <Arguments values={values} />
    </details>
  );
}

const agrees = ({ answer }: Decision) =>
  answer && ('choice' in answer ? answer.choice !== 'deny' : answer.action === 'accept');

function outcomeOf({ result, decisions = [] }: ToolEntry, isOperator: boolean): [IconName, string] {
  if (result?.failure === 'denied' && decisions.length > 0) return ['close', 'It was not done.'];
  if (!result?.ok) return ['alert', result?.error ?? ''];
  // A tool also returns without an error when the person has declined its question.
  if (!decisions.every(agrees)) return ['close', ''];
  return ['check', isOperator && decisions.length === 0 ? '' : 'Done.'];
}

function decisionInWords({ question, answer }: Decision): string {
  if (!answer) return 'You gave no answer.';
  if ('choice' in answer) return DECIDED[answer.choice];
  if (answer.action !== 'accept') return DECIDED[answer.action];
  return question.kind === 'form' ? 'You sent the form.' : 'You went to the page.';
}

/** What was put to the person, or what they entered, by its label. */
function valuesOf({ question, answer }: Decision): object {
  if (question.kind === 'approval') return question.arguments;
  const content = (answer && 'content' in answer && answer.content) || {};
  const fields = question.kind === 'form' ? question.fields : [];
  return Object.fromEntries(
    fields
      .filter(({ name }) => Object.hasOwn(content, name))
      .map(({ name, label, options = [] }) => {
        const value = content[name];
        const named = (given: unknown) => options.find((option) => option.value === given)?.label ?? given;
        return [label, Array.isArray(value) ? value.map(named).join(', ') : named(value)];
      }),
  );
}

const duration = (ms: number) => (ms < 100 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
