import { getPriority, setPriority } from 'node:os';
import { CompereError, messageOf } from '../base/errors.ts';
import { makeFilm } from './build/make-film.ts';
import { writeMp4 } from './mp4.ts';
import type { Reporter, TaskMessage } from './tasks.ts';

export const TASKS = { build: makeFilm, render: writeMp4 };

/** Live conversations come first. FFmpeg inherits this. */
const NICENESS = 5;

const send = (message: TaskMessage) => void process.send?.(message);
const reporter: Reporter = {
  onProgress: (progress) => send({ progress }),
  warn: (warning) => send({ warning }),
};

setPriority(Math.max(NICENESS, getPriority()));
// If the parent is killed, nobody is left to want the result.
process.once('disconnect', () => process.exit());
process.once('message', ({ name, input }: { name: keyof typeof TASKS; input: never }) =>
  TASKS[name](input, reporter).then(
    (result) => send({ result }),
    (error) => {
      const { code, remedy } =
        error instanceof CompereError ? error : { code: 'failed' as const, remedy: undefined };
      send({ failure: { code, message: messageOf(error), remedy } });
    },
  ),
);
