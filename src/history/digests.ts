import { setImmediate as breathe } from 'node:timers/promises';
import { type Addition, NO_FIGURES, type Unread } from '../store/digests.ts';
import type { Store } from '../store/store.ts';
import { Fact, isFailure } from './facts.ts';

const AT_ONCE = 100;

/** Takes the words and figures of the `most` latest conversations that have grown, for search and the overview. */
export async function digestLogs(store: Store, most: number, signal: AbortSignal): Promise<void> {
  let before = Number.MAX_SAFE_INTEGER;
  for (let left = most; left > 0; left -= AT_ONCE) {
    const batch = await store.digests.unread(before, Math.min(left, AT_ONCE));
    for (const unread of batch) {
      if (signal.aborted) return;
      await store.digests.add(unread, await read(store, unread));
      before = unread.startedAt;
      await breathe();
    }
    if (batch.length < AT_ONCE) return;
  }
}

async function read({ conversations }: Store, { id, seq: after }: Unread): Promise<Addition> {
  const addition: Addition = { upTo: after, texts: [], figures: { ...NO_FIGURES } };
  const { texts, figures } = addition;
  for await (const entry of conversations.read(id, after)) {
    addition.upTo = entry.seq;
    // One damaged entry must not keep every older conversation out of the search.
    const fact = Fact.safeParse(entry.fact).data;
    if (fact?.type === 'user_said' || fact?.type === 'announced') texts.push(fact.text);
    if (fact?.type === 'model_wrote' && fact.part.type === 'text') texts.push(fact.part.text);
    if (fact?.type === 'tool_settled' && isFailure(fact)) figures.failed_calls++;
    if (fact?.type !== 'reply_ended') continue;
    const { tokens, timings, outcome } = fact;
    figures.tokens += tokens ? tokens.input + tokens.output : 0;
    figures.waited += timings?.sound ?? 0;
    if (timings?.sound !== undefined) figures.waits++;
    if (outcome === 'failed') figures.failed_replies++;
  }
  return addition;
}
