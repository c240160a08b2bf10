import { anyOf, type ClaimGrammar, list, wholeWords } from '../phrasebook.ts';

/** Stems of verbs in -er. */
const STEM =
  anyOf(`supprim, effac, retir, ajout, enregistr, sauvegard, réserv, command, annul, modifi, chang, cré,
  envoy, pay, régl, rembours, transfér, déplac, report, renomm, copi, remplac, not, confirm, valid, activ, désactiv,
  allum, programm, planifi, publi, archiv, résili, effectu`);
const DONE = `(?:${STEM}ée?s?|mise?s? à jour|(?:inscrit|éteint|écrit)e?s?|transmise?s?|passé (?:la|votre) commande)`;
const ADVERBS = '(?:(?:bien|déjà|donc|aussi|également|maintenant|désormais|tout|pas|rien|jamais) )*';
const PRONOUNS = `(?:(?:vous|te|le|la|les|lui|leur) )*(?:[lt]')?`;

export const fr: ClaimGrammar = {
  done: [
    `(?:j'ai|je ${PRONOUNS}ai|nous ${PRONOUNS}avons) ${ADVERBS}${DONE}`,
    `je viens (?:de |d')${PRONOUNS}(?:${STEM}er|mettre)`,
    `(?:a|ont) ${ADVERBS}été ${ADVERBS}${DONE}(?! par)`,
    `(?:est|(?:vos \\S+|ils|elles) sont|êtes) ${ADVERBS}${DONE}(?! (?:par|aux|sous|chaque))`,
    `^(?:(?!sont |sera |seront |être |est |été )\\S+ ){0,3}${DONE}$`,
    `(?:c'est|^voilà qui est) (?:fait|réglé)|^(?:fait|terminé)$`,
  ].map(wholeWords),
  promised: [
    `je vais ${PRONOUNS}(?:${STEM}er|mettre|retenir)`,
    `(?:je |j')${PRONOUNS}(?:${STEM}e(?:rai)?|envoie|efface|mets|retiens|m'en (?:occupe|charge|souviendrai))`,
  ].map(wholeWords),
  doubt: wholeWords(
    `ne|n'\\S+|pas(?! de (?:problème|souci))|rien|jamais|aucune?|peut-être|selon|généralement`,
  ),
  condition: wholeWords(`si|s'ils?(?! (?:vous|te) plaît)|dès que|une fois|quand|lorsque|avant`),
  contrast: /\s(?:mais)\s/,
  fact: wholeWords('(?:en|depuis) (?:1\\d|20)\\d\\d|siècle|il y a \\S+ ans'),
  common: list(`je, j'ai, l'ai, nous, vous, votre, vos, le, la, les, un, une, a, ont, est, sont, été, à, au,
    de, du, pour, dans, et, oui, déjà, bien`),
};
