import { MultiBar } from 'cli-progress';
import type { AssetContext, Task } from '../assets/types.ts';
import { writeNotesWith } from './output.ts';

type Output = NodeJS.WritableStream & { isTTY?: boolean };

/** How many lines a download writes to a log, besides its first. */
const STEPS = 4;
/** Smaller files arrive too quickly for their progress to be worth a line. */
const SMALL = 10_000_000;

/** Shows downloads and installs: as bars on a terminal, and as a few plain lines anywhere else. */
export function progressBars(stderr: Output): AssetContext['task'] {
  return stderr.isTTY ? bars(stderr) : lines(stderr);
}

/** Shows work that reports how much of it is done, from 0 to 1. Nothing is shown until it first does. */
export async function withProgress<T>(
  label: string,
  work: (onProgress: (share: number) => void) => Promise<T>,
): Promise<T> {
  let task: Task | undefined;
  const start = process.stderr.isTTY
    ? bars(process.stderr, (text) => text)
    : lines(process.stderr, (text) => text);
  return work((share) => (task ??= start(label, SMALL)).update(share * SMALL)).finally(() => task?.end());
}

function bars(stream: Output, heading = withSize): AssetContext['task'] {
  let display: MultiBar | undefined;
  let running = 0;
  return (label, total) => {
    // `linewrap` cuts long lines instead of switching the terminal's wrapping off, which Ctrl-C would leave off.
    display ??= new MultiBar({
      stream,
      barsize: 24,
      barCompleteChar: '█',
      barIncompleteChar: '░',
      linewrap: true,
      autopadding: true,
      forceRedraw: true,
    });
    const format = total ? '{bar} {percentage}%  {label}' : '{label}';
    const bar = display.create(total ?? 1, 0, { label: heading(label, total) }, { format });
    running++;
    writeNotesWith((line) => {
      display?.log(line);
      display?.update();
    });
    return {
      update: (done) => bar.update(done),
      end() {
        if (--running > 0) return;
        display?.stop();
        display = undefined;
        writeNotesWith(undefined);
      },
    };
  };
}

function lines(stream: Output, heading = withSize): AssetContext['task'] {
  return (label, total = 0) => {
    stream.write(`${heading(label, total)}\n`);
    let shown = 0;
    return {
      update(done) {
        if (total < SMALL) return;
        const step = Math.floor((done / total) * STEPS);
        if (step > shown) stream.write(`${label}: ${(step * 100) / STEPS}%\n`);
        shown = step;
      },
      end() {},
    };
  };
}

function withSize(label: string, total: number | undefined): string {
  return total ? `${label} (${Math.ceil(total / 1e6)} MB)` : `${label}...`;
}
