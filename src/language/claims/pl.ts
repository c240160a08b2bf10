import { anyOf, type ClaimGrammar, list, wholeWords } from '../phrasebook.ts';

/** What comes before "łem" in the past tense. */
const DID =
  anyOf(`usun[ąę], skasowa, doda, zapisa, dopisa, zarezerwowa, zamówi, złoży, anulowa, odwoła, zmieni,
  zaktualizowa, utworzy, wysła, zapłaci, opłaci, przela, przeni[oe]s, przełoży, skopiowa, zastąpi, zanotowa,
  zapamięta, potwierdzi, zarejestrowa, włączy, wyłączy, ustawi, zaplanowa, umówi`);
/** What comes before the ending of the passive participle. */
const DONE =
  anyOf(`usunięt, skasowan, dodan, zapisan, dopisan, zarezerwowan, zamówion, złożon, anulowan, odwołan,
  zmienion, zaktualizowan, utworzon, wysłan, zapłacon, opłacon, przeniesion, przełożon, skopiowan, zanotowan,
  potwierdzon, zarejestrowan, włączon, wyłączon, ustawion, zaplanowan, umówion, zrobion, załatwion`);

export const pl: ClaimGrammar = {
  done: [
    `${DID}(?:łem|łam|liśmy)|${DONE}o`,
    `(?:został[aoy]?|jest) (?:już |pomyślnie )?${DONE}[yae](?! przez)`,
    `^(?:(?!są |jest |będzie |zostanie |być )\\S+ ){0,3}${DONE}[yae]$`,
    '^(?:wszystko )?gotowe$',
  ].map(wholeWords),
  promised: [
    anyOf(`usunę, usuwam, dodam, dodaję, zapiszę, zapisuję, (?:za)?rezerwuję, zamówię, zamawiam, anuluję, zmienię,
      zmieniam, (?:za)?aktualizuję, u?tworzę, wyślę, wysyłam, zapłacę, przeniosę, przenoszę, zapamiętam, ustawię`),
  ].map(wholeWords),
  doubt: wholeWords('nie|nigdy|nic|czy|może|według|zwykle'),
  condition: wholeWords('jeśli|jeżeli|gdy|kiedy|jak tylko|zanim'),
  contrast: /\s(?:ale|lecz)\s/,
  fact: wholeWords('(?:w|od) (?:roku )?(?:1\\d|20)\\d\\d|wieku|lat temu'),
  common: list(`został, została, zostało, jest, twój, twoja, pana, pani, to, do, z, na, w, dla, i, tak, już`),
};
