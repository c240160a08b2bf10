import { anyOf, type ClaimGrammar, list, wholeWords } from '../phrasebook.ts';

/** Stems of verbs in -are. */
const STEM =
  anyOf(`elimin, cancell, salv, prenot, ordin, annull, modific, cambi, aggiorn, cre, invi, mand, pag,
  rimbors, spost, rinomin, copi, annot, segn, conferm, registr, attiv, disattiv, programm, fiss, impost, pubblic,
  archivi, effettu, complet, memorizz`);
const DONE = `(?:${STEM}at|aggiunt|rimoss|tolt|spedit|trasferit|sostituit|inserit|acces|spent|scritt|disdett)[oaie]`;
const ADVERBS = '(?:(?:già|appena|anche|ora) )*';

export const it: ClaimGrammar = {
  done: [
    `(?:l')?(?:ho|abbiamo) ${ADVERBS}${DONE}`,
    `(?:è|sono ${ADVERBS}stat[ie]) ${ADVERBS}(?:stat[oa] )?${DONE}(?! (?:da|ai))`,
    `^(?:(?!è |sono |sarà |viene |vengono |essere )\\S+ ){0,3}${DONE}$`,
    '^(?:ecco |tutto )?fatto$',
  ].map(wholeWords),
  promised: [
    `${STEM}h?erò|aggiungerò|ricorderò|sto (?:${STEM}ando|aggiungendo)|provvedo|procedo (?:a|con)`,
    `(?:lo|la|li|ora|adesso) (?:${STEM}o|aggiungo|rimuovo)|(?:${STEM}o|aggiungo|rimuovo) subito`,
  ].map(wholeWords),
  doubt: wholeWords('non|mai|niente|nulla|nessun[oa]?(?! problema)|forse|secondo|solitamente'),
  condition: wholeWords('se|quando|non appena|una volta|prima di'),
  contrast: /\s(?:ma|però)\s/,
  fact: wholeWords('(?:nel|dal) (?:1\\d|20)\\d\\d|secolo|anni fa'),
  common: list(`ho, l'ho, è, sono, stato, stata, suo, sua, tuo, tua, il, lo, la, le, un, una, a, al, alla,
    di, da, per, in, e, sì, già`),
};
