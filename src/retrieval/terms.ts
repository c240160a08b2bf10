import { wordsOf } from '../base/words.ts';

/** English words that say nothing of a text's subject. Those of other languages are left to BM25's weighting. */
const COMMON = new Set(
  `a about after again all also am an and any are as at be because been before being both but by can cant could
  did do does doesnt doing dont each for from had has have having he hello her here hi him his how i id if ill im
  in into is isnt it its ive just may me might more most much must my no nor not now of off ok okay on once only
  or other our out over own please same shall she should so some such than thank thanks that thats the their them
  then there these they this those through to too under until up us very was we were what whats when where which
  while who whom why will with would yes you your`.split(/\s+/),
);

/** The words that carry a text's subject, without their English endings: "booked", "books" and "booking" agree. */
export function termsOf(text: string): string[] {
  return wordsOf(unadorned(text))
    .filter((word) => !COMMON.has(word))
    .map(stem);
}

/** People type "cafe" for "café", and typeset text has ligatures, wide letters and soft hyphens. */
function unadorned(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]|\u00ad/g, '')
    .normalize();
}

function stem(word: string): string {
  return word
    .replace(/(?<=..)ie[sd]$/, 'y')
    .replace(/(?<=..[^s])s$/, '')
    .replace(/(?<=...)(ing|ed|e)$/, '');
}
