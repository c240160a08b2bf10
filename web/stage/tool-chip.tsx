import { isOnStage, type ToolEntry } from '../client/transcript.ts';
import { type Props, useSeconds } from './hooks.ts';
import { Icon, IconButton } from './icon.tsx';
import { isStep, WORKING } from './steps.tsx';

const MAX_RUNNING_SHOWN = 2;

export function RunningTools({ client, view }: Props) {
  const running = view.transcript.filter((entry) => entry.kind === 'tool').filter(({ result }) => !result);
  return (
    <div class="running">
      {running.slice(-MAX_RUNNING_SHOWN).map((entry) => (
        <div class="chip" key={entry.call}>
          <Icon name="spinner" />
          <span class="chip-name">
            {isStep(entry) ? WORKING : (entry.progress?.message ?? <code>{entry.tool}</code>)}
          </span>
          <span class="chip-note">{progressOf(entry) ?? <Stopwatch />}</span>
          <IconButton icon="close" label={`Cancel ${entry.tool}`} onClick={() => client.cancel(entry.call)} />
          {!!entry.progress?.total && (
            <progress aria-label={entry.tool} value={entry.progress.progress} max={entry.progress.total} />
          )}
        </div>
      ))}
    </div>
  );
}

/** A call in the transcript. One that showed something is a button that shows it again. */
export function ToolChip({ entry, onShow }: { entry: ToolEntry; onShow(): void }) {
  const { tool, result } = entry;
  const content = (
    <>
      <Icon name={!result ? 'spinner' : result.ok ? 'check' : 'alert'} />
      <code class="chip-name" title={tool}>
        {tool}
      </code>
      <span class="chip-note">
        {!result ? (progressOf(entry) ?? 'running') : result.ok ? duration(result.ms) : 'failed'}
      </span>
    </>
  );
  if (result?.displays.some(isOnStage)) {
    return (
      <button type="button" class="chip" onClick={onShow}>
        <span class="unseen">Show the result of</span>
        {content}
        <Icon name="chevron" />
      </button>
    );
  }
  return (
    <>
      <div class="chip">{content}</div>
      {result?.error && <p class="chip-error">{result.error}</p>}
    </>
  );
}

function Stopwatch() {
  const seconds = useSeconds();
  return <>{seconds > 0 && `${seconds} s`}</>;
}

function progressOf({ progress }: ToolEntry): string | undefined {
  return progress?.total
    ? `${Math.round(100 * Math.min(1, progress.progress / progress.total))}%`
    : undefined;
}

const duration = (ms: number) => (ms < 100 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
