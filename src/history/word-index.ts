import { setImmediate as breathe } from 'node:timers/promises';
import type { Store } from '../store/store.ts';
import { Fact } from './facts.ts';

const AT_ONCE = 100;

/** Takes the words of the `most` latest conversations that have grown, so that they can be searched. */
export async function indexWords(
  { words, conversations }: Store,
  most: number,
  signal: AbortSignal,
): Promise<void> {
  let before = Number.MAX_SAFE_INTEGER;
  for (let left = most; left > 0; left -= AT_ONCE) {
    const batch = await words.unread(before, Math.min(left, AT_ONCE));
    for (const unread of batch) {
      if (signal.aborted) return;
      const texts: string[] = [];
      let upTo = unread.seq;
      for await (const { seq, fact } of conversations.read(unread.id, unread.seq)) {
        // One damaged entry must not keep every older conversation out of the search.
        texts.push(saidIn(Fact.safeParse(fact).data));
        upTo = seq;
      }
      await words.add(unread, texts, upTo);
      before = unread.startedAt;
      await breathe();
    }
    if (batch.length < AT_ONCE) return;
  }
}

function saidIn(fact: Fact | undefined): string {
  if (fact?.type === 'user_said' || fact?.type === 'announced') return fact.text;
  return fact?.type === 'model_wrote' && fact.part.type === 'text' ? fact.part.text : '';
}
