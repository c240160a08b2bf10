/** Pronunciations in ARPAbet, where the dictionary has none or has the wrong one for running speech. */

function table<T>(entries: Record<string, T>): ReadonlyMap<string, T> {
  return new Map(Object.entries(entries));
}

// biome-ignore format: a table
export const LEXICON = table({
  compere: 'K AA1 M P EH2 R', amara: 'AH0 M AA1 R AH0', json: 'JH EY1 S AH0 N', yaml: 'Y AE1 M AH0 L',
  wifi: 'W AY1 F AY2', email: 'IY1 M EY2 L', emails: 'IY1 M EY2 L Z', wind: 'W IH1 N D', winds: 'W IH1 N D Z',
  lead: 'L IY1 D', leads: 'L IY1 D Z', read: 'R IY1 D', miz: 'M IH1 Z', minute: 'M IH1 N IH0 T',
  minutes: 'M IH1 N IH0 T S', euro: 'Y UH1 R OW0', euros: 'Y UH1 R OW0 Z', hmm: 'HH AH1 M',
  kilohertz: 'K IH1 L AH0 HH ER2 T S', gigahertz: 'G IH1 G AH0 HH ER2 T S', 'a.\'s': 'EY1 Z',
});

/** Words that lean on their neighbours: no stress at all, then a light one. */
export const UNSTRESSED = new Set(
  `a an the and or but if as at by for from in of to with is are was were am be been has have had do can could will
  would shall should i you he she it we they my your his her its their us than that i'm i'll i've i'd you're you'll
  you've you'd he's she's it's we're we'll we've they're they'll they've that's there's this`.split(/\s+/),
);
export const LIGHTLY_STRESSED = new Set(
  'on me him them our not about into onto so who which where when how some any'.split(' '),
);

/** Words said one way as a verb and another way otherwise. */
// biome-ignore format: a table
export const HETERONYMS = table<[verb: string, other: string]>({
  close: ['K L OW1 Z', 'K L OW1 S'], use: ['Y UW1 Z', 'Y UW1 S'], uses: ['Y UW1 Z IH0 Z', 'Y UW1 S IH0 Z'],
  live: ['L IH1 V', 'L AY1 V'], lives: ['L IH1 V Z', 'L AY1 V Z'], excuse: ['IH0 K S K Y UW1 Z', 'IH0 K S K Y UW1 S'],
  record: ['R IH0 K AO1 R D', 'R EH1 K ER0 D'], records: ['R IH0 K AO1 R D Z', 'R EH1 K ER0 D Z'],
  present: ['P R IH0 Z EH1 N T', 'P R EH1 Z AH0 N T'], project: ['P R AH0 JH EH1 K T', 'P R AA1 JH EH0 K T'],
  object: ['AH0 B JH EH1 K T', 'AA1 B JH EH0 K T'], produce: ['P R AH0 D UW1 S', 'P R OW1 D UW0 S'],
  increase: ['IH0 N K R IY1 S', 'IH1 N K R IY2 S'], decrease: ['D IH0 K R IY1 S', 'D IY1 K R IY2 S'],
  permit: ['P ER0 M IH1 T', 'P ER1 M IH2 T'], refund: ['R IH0 F AH1 N D', 'R IY1 F AH2 N D'],
  estimate: ['EH1 S T AH0 M EY2 T', 'EH1 S T AH0 M AH0 T'], separate: ['S EH1 P ER0 EY2 T', 'S EH1 P R AH0 T'],
  subject: ['S AH0 B JH EH1 K T', 'S AH1 B JH IH0 K T'], contract: ['K AH0 N T R AE1 K T', 'K AA1 N T R AE2 K T'],
});

/** These are taken for verbs unless they follow `BEFORE_NOUN`; the others only when they follow `BEFORE_VERB`. */
export const USUALLY_VERBS = new Set(['close', 'use', 'uses', 'live', 'lives', 'excuse', 'produce']);
export const BEFORE_NOUN =
  /^(an?|the|my|your|his|her|its|our|their|no|any|many|of|in|for|is|are|was|were|be|so|very|too|go|going|fresh|(it|that)'s|.*'re)$/;
export const BEFORE_VERB =
  /^(to|i|you|we|they|he|she|it|who|people|can|could|will|would|should|may|might|must|please|let's|also|just|and|then|never|.*(n't|'ll|'d))$/;
/** "Read" after one of these is the participle. */
export const BEFORE_PARTICIPLE = /^(have|has|had|was|were|be|been|is|already|.*'ve)$/;
