import { branch, DONE } from '../base/abort.ts';
import { phrasesOf } from '../speech/phrases.ts';
import type { ReplyParts } from './reply.ts';

/** Says a fixed line, such as a question. One that `givesWay` is cut off when anything else is ready to be said. */
export function sayAside(
  { reply, text, givesWay }: { reply: number; text: string; givesWay?: boolean },
  { playout, signal, onFinished }: Pick<ReplyParts, 'playout' | 'signal' | 'onFinished'>,
): { abort(): void } {
  const control = branch(signal);
  const finish = () => {
    control.abort(DONE);
    onFinished(reply);
  };
  const track = playout.open(reply, control.signal, Promise.resolve());
  if (givesWay) track.giveWay = finish;
  for (const phrase of phrasesOf(text)) playout.say(track, phrase);
  playout.finish(track).then(finish, () => {});
  return control;
}
