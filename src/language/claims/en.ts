import { anyOf, type ClaimGrammar, list, wholeWords } from '../phrasebook.ts';

/** Regular verbs for what a tool does. Those that as often state a fact, such as "close", are apart. */
const REGULAR =
  list(`activate, add, adjust, amend, append, apply, approve, archive, arrange, assign, attach, block,
  book, cancel, change, charge, clear, commit, complete, confirm, copy, correct, create, credit, deactivate,
  delete, deploy, disable, dispatch, download, edit, email, empty, enable, enrol, erase, escalate, export, file,
  fix, forward, import, insert, install, invite, issue, link, lock, log, mark, merge, modify, move, mute, notify,
  order, pause, place, post, print, process, publish, purchase, push, rebook, record, refund, register, remove,
  rename, renew, replace, reschedule, reserve, resolve, restart, restore, revert, revoke, save, schedule, stage,
  store, submit, subscribe, swap, switch, text, transfer, unlock, unsubscribe, update, upgrade, upload, wipe`);
const ALSO_STATES = list('call, close, note, play, share, sign, start, stop, turn');
/** The base, the past and the participle. */
const IRREGULAR = list(`buy bought bought, make made made, overwrite overwrote overwritten, pay paid paid,
  put put put, reset reset reset, rewrite rewrote rewritten, send sent sent, resend resent resent, set set set,
  undo undid undone, write wrote written`).map((forms) => forms.split(' '));

const irregular = (form: number) => IRREGULAR.map((forms) => forms[form]).join('|');
/** The last consonant may double, as in "logged" and "cancelled". */
const stem = (verb: string) => (verb.endsWith('e') ? verb.slice(0, -1) : `${verb}${verb.at(-1)}?`);
const past = (verbs: string[]) =>
  verbs.map((verb) => (/[^aeiou]y$/.test(verb) ? `${verb.slice(0, -1)}ied` : `${stem(verb)}ed`)).join('|');

export const CHANGING_VERBS = [...REGULAR, ...ALSO_STATES, ...IRREGULAR.map(([base = '']) => base)];
const ADVERBS = `(?:${anyOf(`just, now, already, also, successfully, all, both, then, quickly, permanently, safely,
  finally, officially, definitely, immediately, go ahead and, gone ahead and, went ahead and, going ahead and`)} )*`;
const DONE = `(?:${past(REGULAR)}|${irregular(2)}|taken care of|taken off|(?:turned|switched) (?:on|off|up|down)|signed up|checked (?:in|out))`;
const DID = `(?:${DONE}|${past(ALSO_STATES)}|${irregular(1)}|took care of|(?:took|taken) (?:\\S+ ){1,3}off|(?<=(?:i|'ve|have|just) )let (?!you|me)(?:\\S+ ){1,3}know|shut (?:down|off)|opened (?:a|an)|done (?:it|that)|did (?:it|that))`;
const DO = `(?:${CHANGING_VERBS.join('|')}|remember|take care of|do (?:it|that|so)|keep (?:\\S+ ){1,3}in mind|get (?:\\S+ ){1,3}${DONE})`;
const DOING = `(?:(?:${CHANGING_VERBS.map(stem).join('|')})ing|taking care of|doing (?:it|that))`;

/** Verbs of looking, thinking and speaking, which change nothing. */
const ONLY_LOOKED =
  anyOf(`checked, double-checked, looked, searched, scanned, browsed, reviewed, examined, inspected,
  noticed, spotted, located, identified, discovered, detected, retrieved, fetched, pulled, gathered, loaded,
  accessed, queried, listed, counted, calculated, computed, converted, compared, analy[sz]ed, verified, estimated,
  determined, figured, worked, tried, attempted, failed, missed, encountered, experienced, received, learned,
  reali[sz]ed, recogni[sz]ed, assumed, guessed, wondered, wanted, need, needed, hoped, expected, intended, planned,
  liked, loved, enjoyed, appreciated, asked, answered, mentioned, explained, described, suggested, recommended,
  summari[sz]ed, outlined, included, provided, offered, quoted, stated, confused, mixed, misread, misinterpreted,
  overlooked, interrupted, apologi[sz]ed, used, helped, managed, covered, discussed, talked, compiled, reached,
  considered, remembered, recalled, listened, limited, narrowed, ran, opened, proceed, succeed, exceed, feed`);
/** Objects that make an idiom of the verb, or deny it. */
const NOT_AN_OBJECT = `(?! ${anyOf(`no, nothing, none, neither, sure, sense, (?:a|an) (?:\\S+ )?(?:mistake|error|typo),
  (?:it|that|this) (?:simply|another way|differently|clear|this way), together, (?:by|with) (?:checking|looking|\\S+ing),
  (?:it )?short, that (?:the|there|you|your|it|we)`)}(?!\\S))`;
/** A passive with one of these says how things are as a rule, or who else did it. */
const NOT_A_RULE = `(?! (?:\\S+ ){0,4}?${anyOf(`by, within, every, each, automatically, daily, weekly, monthly, when,
  whenever, after, before, once, upon, unless, until, per, in advance, securely, locally`)}(?!\\S))(?! (?:of|from|fresh|up of|solid)(?!\\S))`;
const ONE_THING = `(?:${anyOf('your, the, that, this, those, these, both, all')}(?: \\S+){1,6}?|it|that|this|they|you|everything|\\S*[\\d.]\\S*)`;
const OUTCOME =
  anyOf(`booked, reserved, confirmed, saved, deleted, removed, erased, added, cancell?ed, rescheduled,
  (?<=(?:your .*|now) ?(?:is |are )?)scheduled, updated, renamed, created, sent, submitted, paid, placed, ordered, registered, committed, staged,
  cleared, refunded, signed up, taken care of, sorted$, done, complete, gone, all set, set(?= for| to| up|$), on its way`);

export const en: ClaimGrammar = {
  done: [
    // With "I" as the subject, any verb in the past counts, but for those that only look.
    `i(?:'ve| have)? ${ADVERBS}(?:${DID}|(?!${ONLY_LOOKED}(?!\\S))[a-z-]{2,}ed)${NOT_AN_OBJECT}`,
    `we(?:'ve| have) ${ADVERBS}${DID}${NOT_AN_OBJECT}`,
    `we ${ADVERBS}${DID} (?:your|you|it|that)`,
    `^(?:i|i've|we've) .* (?:and|then) ${ADVERBS}${DID} (?:it|them|that|the|your|a|an)`,
    `^(?:and|then) ${ADVERBS}${DID} (?:it|them|that|the|your|a|an)`,
    `i(?:'ve| have)? ${ADVERBS}(?:managed|was able|been able) to ${ADVERBS}${DO}`,
    `i(?:'ve| have)? got (?:you|that|it|your \\S+) (?:${DONE}|down)`,
    `(?:has|have|\\S+'s|\\S+'ve) ${ADVERBS}been ${ADVERBS}(?:${DONE}|opened for you|closed|noted|shared|stopped|started|done)${NOT_A_RULE}`,
    `(?:was|were) ${ADVERBS}(?!made|written|recorded|published|set in)${DONE}${NOT_A_RULE}`,
    `^(?:and |so )?${ONE_THING}(?: is| are|'s|'re) (?!already)${ADVERBS}${OUTCOME}${NOT_A_RULE}`,
    `(?:is|are|\\S+'s|\\S+'re) now (?:${DONE}|on|off|empty|called|named|in (?:your|the))`,
    `(?:is|are|\\S+'s) (?:on|in|off) (?:your|the) (?:\\S+ ){1,2}now$|now (?:contains|includes|reads)`,
    '^your (?:\\S+ ){1,3}(?:(?:is|are) no longer active|(?:went|has gone) (?:out|through))',
    'successfully [a-z]+ed|[a-z]+ed successfully|(?:was|were) successful|(?:has |have )?(?:gone|went) through$',
    // Headlines: "Done", "Invoice 1041 deleted", "Added milk to your list".
    '^(?:(?:ok|okay|all|and) )?(?:done|sorted)$|^(?!is )\\S+ complete$|^all set|^consider it done',
    `^(?:(?!(?:is|are|was|were|be|been|get|gets|i|you|we|they|fully|as|last|\\S+'\\S+) )\\S+ ){0,3}(?!set$|put$|made$)${DONE}(?: (?:to|from|for|with|as) (?:your|the|\\S*[\\d._])\\S*(?: \\S+){0,3})?$`,
    `^${ADVERBS}(?!set|put|reset|made)${DONE} (?:it|that|them|the|your|a|an|\\S+ (?:to|from) (?:your|the)|\\S*[\\d.]\\S*)`,
  ].map(wholeWords),
  promised: [
    'coming right up',
    `(?:(?:i|we)(?:'ll| will| shall)|(?:i'm|i am|we're|we are) (?:going|about) to|let me|let's) ${ADVERBS}(?:(?:make|be) sure to )?${DO}${NOT_AN_OBJECT}`,
    `(?:i'm|i am|i'll be) ${ADVERBS}${DOING}${NOT_AN_OBJECT}`,
    `^${ADVERBS}${DOING} (?:\\S+ ){0,6}(?:now|right away|for you)$`,
    `^(?:it|that|your(?: \\S+){1,3}) (?:will be|is being) ${DONE}${NOT_A_RULE}`,
  ].map(wholeWords),
  doubt: wholeWords(
    `^no(?! problem| worries)|\\S+n't|${anyOf(`not, never, nothing, none, neither, cannot, unable,
    could, would, should, might, may, must, can, whether, maybe, perhaps, usually, normally, typically, always,
    often, says, said, shows, states, according, see, think, ensure, (?<!ll \\S+ )sure (?:that|the|your|it),
    which, who, what, how, why, where, \\S+s that (?:was|were|has|have)`)}`,
  ),
  condition: wholeWords(
    anyOf(
      '(?<!let me know )if, once, (?<!let me know )when, whenever, unless, until, before, after you, as soon as',
    ),
  ),
  contrast: /\s(?:but|so|though|although)\s/,
  fact: wholeWords(
    anyOf(`(?<!\\S\\.\\S+ |file |folder )in (?:\\S+ )?(?:1\\d|20)\\d\\d, since (?:\\S+ )?\\d{4}, (?:day|week|month|year)s? ago, century, centuries,
      last (?:year|month|week), for (?:\\S+ ){0,2}(?:years|decades)`),
  ),
  common: list(`i, I've, we, we've, you, you're, your, yours, it, it's, that, that's, this, they, them, the,
    a, an, is, are, was, were, has, have, had, been, to, from, for, of, on, in, at, as, with,
    and, yes, now, just, already, earlier, also, all, successfully, indeed, still`),
};
