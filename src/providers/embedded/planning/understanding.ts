import type { Judge } from '../decoding/judge.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { Vocabulary } from '../evidence/words.ts';
import { KINDS, type Kind, UNDERSTANDING, UNDERSTANDING_STEPS } from '../prompt/understanding.ts';

const MEANING_TOKENS = 48;

export interface Understanding {
  /** The user's last message, in words that need no conversation before them. */
  meaning: string;
  /** That it is of each kind. */
  chances: Record<Kind, number>;
}

export async function understand({ exchanges, latest }: Evidence, judge: Judge): Promise<Understanding> {
  const reply = await judge.begin(UNDERSTANDING, [exchanges, latest]);
  const inFull =
    exchanges.length > 0 && (await reply.after(UNDERSTANDING_STEPS.meaning).line(MEANING_TOKENS));
  // The model may lose the message's subject on the way.
  const meaning = inFull && new Vocabulary([inFull]).shareOf(latest) > 0 ? inFull : latest;
  const verdict = reply.after(UNDERSTANDING_STEPS.kind(meaning));
  const odds = [];
  for (const kind of KINDS) odds.push(await verdict.chanceOf(` ${kind}`));
  const total = odds.reduce((sum, chance) => sum + chance, 0);
  const [question = 0, action = 0, fact = 0, pleasantry = 0] = odds.map((chance) => chance / total);
  const chances = { question, action, fact, pleasantry };
  return { meaning, chances };
}
