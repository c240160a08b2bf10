import { branch } from '../base/abort.ts';
import { PhraseSplitter } from '../speech/phrases.ts';
import type { ReplyParts } from './reply.ts';

/** Says a fixed line, such as a question. It is no part of what the model is told. */
export function sayAside(
  id: number,
  text: string,
  { playout, signal, onFinished }: Pick<ReplyParts, 'playout' | 'signal' | 'onFinished'>,
): { abort(): void } {
  const control = branch(signal);
  const track = playout.open(id, control.signal, Promise.resolve());
  const splitter = new PhraseSplitter();
  for (const phrase of [...splitter.push(text), ...splitter.flush()]) playout.say(track, phrase);
  playout.finish(track).then(
    () => {
      control.abort();
      onFinished(id);
    },
    () => {},
  );
  return control;
}
