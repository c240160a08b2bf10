import { anyOf, type ClaimGrammar, list, wholeWords } from '../phrasebook.ts';

/** Stems of verbs in -ar. */
const STEM =
  anyOf(`apag, elimin, delet, retir, adicion, acrescent, salv, guard, grav, reserv, encomend, cancel, alter,
  mud, atualiz, cri, envi, mand, pag, reembols, renome, copi, anot, confirm, registr, regist, ativ, desativ, lig,
  deslig, agend, reagend, marc, remarc, public, arquiv, realiz, efetu, process`);
const DONE = `(?:${STEM}ad|excluíd|removid|movid|transferid|substituíd|concluíd|salv|pag|feit|inscrit)[oa]s?`;

export const pt: ClaimGrammar = {
  done: [
    `${STEM}u?ei(?:-\\S+)?|(?:mar|remar|publi|colo)quei|excluí|removi|movi|transferi|substituí|escrevi|fiz (?:a|o)`,
    `(?:foi|foram|está|ficou) (?:já )?${DONE}(?! (?:por|pel[oa]))`,
    `acab(?:ei|o) de (?:${STEM}ar|excluir|remover|mover)`,
    `^(?:(?!é |são |será |ser |estão |foi )\\S+ ){0,3}${DONE}(?: com sucesso)?$`,
    '^(?:tudo )?pront(?:o|inho)$',
  ].map(wholeWords),
  promised: [
    `(?:vou|irei|estou a) (?:já |me )?(?:${STEM}ar|excluir|remover|mover|lembrar)|${STEM}arei`,
    `estou (?:${STEM}ando|excluindo|removendo)`,
  ].map(wholeWords),
  doubt: wholeWords('não|nunca|nada|nenhuma?|talvez|segundo|normalmente'),
  condition: wholeWords('^se|se (?:você|quiser|preferir)|caso|quando|assim que|antes de'),
  contrast: /\s(?:mas|porém)\s/,
  fact: wholeWords('(?:em|desde) (?:1\\d|20)\\d\\d|século|há \\S+ anos'),
  common: list(`eu, seu, sua, o, a, os, as, um, uma, foi, foram, está, à, ao, de, do, da, para, em, no, na,
    e, sim, já`),
};
