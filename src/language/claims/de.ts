import { anyOf, type ClaimGrammar, list, wholeWords } from '../phrasebook.ts';

const DONE = anyOf(`gelöscht, entfernt, hinzugefügt, eingetragen, gespeichert, gebucht, umgebucht, reserviert,
  bestellt, aufgegeben, storniert, abgesagt, geändert, aktualisiert, erstellt, angelegt, (?:ab)?gesendet,
  (?:ab)?geschickt, verschickt, versendet, bezahlt, überwiesen, erstattet, verschoben, umbenannt, kopiert, ersetzt,
  notiert, vermerkt, gemerkt, bestätigt, angemeldet, abgemeldet, (?:ein|aus)geschaltet, (?:de)?aktiviert, eingerichtet,
  (?:ein)?gestellt, gesetzt, zurückgesetzt, geschrieben, weitergeleitet, hochgeladen, vereinbart, gekündigt, erledigt`);
const DO = anyOf(`lösche, entferne, füge, trage, speichere, buche, reserviere, bestelle, storniere, ändere,
  aktualisiere, erstelle, lege, sende, schicke, bezahle, überweise, verschiebe, kopiere, ersetze, notiere, merke,
  schalte, erledige, kümmere`);

export const de: ClaimGrammar = {
  done: [
    `(?:ich hab|ich habe|habe? ich|wir haben|haben wir|^habe?) (?:\\S+ )*?${DONE}`,
    `(?:wurden?|ist|sind) (?:\\S+ )*?${DONE}`,
    `^(?:(?!wird |werden )\\S+ ){0,3}${DONE}$`,
    '^(?:fertig|geschafft)$',
  ].map(wholeWords),
  promised: [`ich ${DO}|${DO} ich`, `(?:ich werde|werde ich) (?:\\S+ )*?(?:hinzu|ein|an)?${DO}n`].map(
    wholeWords,
  ),
  doubt: wholeWords(
    'nicht|nichts|nie|kein(?:e[nmrs]?)?(?! problem)|ob|vielleicht|kann|könnte|soll|laut|normalerweise',
  ),
  condition: wholeWords('wenn|falls|sobald|sofern|bevor'),
  contrast: /\s(?:aber|sondern)\s/,
  fact: wholeWords('(?:wurden?|seit|jahr) (?:1\\d|20)\\d\\d|jahrhundert|vor \\S+ jahren'),
  common: list(`ich, wir, Sie, Ihr, Ihre, Ihren, Ihrer, es, der, die, das, den, dem, ein, eine, einen, habe,
    haben, ist, sind, wurde, wurden, worden, zu, zur, zum, von, für, in, im, auf, um, und, ja,
    schon, bereits, jetzt, vorhin, erfolgreich`),
};
