import { anyOf, type ClaimGrammar, list, wholeWords } from '../phrasebook.ts';

/** Stems of verbs in -ar. */
const STEM =
  anyOf(`elimin, borr, quit, agreg, guard, reserv, encarg, cancel, anul, modific, cambi, actualiz, cre,
  envi, mand, pag, reembols, renombr, copi, reemplaz, anot, apunt, confirm, registr, activ, desactiv, apag, program,
  reprogram, agend, public, archiv, realiz, complet, proces`);
const DONE = `(?:${STEM}ad|añadid|movid|pedid|transferid|encendid|escrit|puest|inscrit)[oa]s?`;

export const es: ClaimGrammar = {
  done: [
    `(?:he|hemos|se han?|han? (?:sido|quedado)|fue|fueron|está|quedó|queda) (?:ya )?${DONE}(?! por)`,
    `${STEM}u?é|(?:modifi|publi)qué|(?:actuali|reempla|reali)cé|añadí|moví|transferí|encendí|escribí|puse`,
    `se (?:${STEM}(?:ó|aron)|añadió|movió)`,
    `acabo de (?:${STEM}ar|añadir|mover)(?:l[oae]s?)?`,
    `^(?:(?!es |son |será |ser |están |sido |fue )\\S+ ){0,3}(?!pedidos?$)${DONE}$`,
    '^(?:ya está |todo )?(?:hecho|listo)$|^ya está$',
  ].map(wholeWords),
  promised: [
    `voy a (?:${STEM}ar|añadir|mover|recordar)(?:l[oae]s?)?|(?:${STEM}ar|añadir|recordar)é`,
    `estoy (?:${STEM}ando|añadiendo)|(?:ahora|mismo|enseguida|lo|le) (?!creo)(?:${STEM}o|añado|envío)`,
  ].map(wholeWords),
  doubt: wholeWords('no|nunca|nada|ningun[oa]|ningún|quizás?|según|normalmente'),
  condition: wholeWords('si|cuando|en cuanto|una vez|antes de'),
  contrast: /\s(?:pero|sino)\s/,
  fact: wholeWords('(?:en|desde) (?:1\\d|20)\\d\\d|siglo|hace \\S+ años'),
  common: list(`he, ha, han, se, su, tu, el, la, lo, los, las, un, una, está, fue, sido, a, al, de, del,
    para, en, y, sí, ya, antes`),
};
