import { anyOf, type ClaimGrammar, list, wholeWords } from '../phrasebook.ts';

const DONE =
  anyOf(`verwijderd, gewist, toegevoegd, opgeslagen, bewaard, geboekt, omgeboekt, gereserveerd, besteld,
  geplaatst, geannuleerd, afgezegd, gewijzigd, aangepast, bijgewerkt, (?:aan)?gemaakt, verstuurd, verzonden, gestuurd,
  (?:terug)?betaald, overgemaakt, verplaatst, verzet, hernoemd, gekopieerd, vervangen, genoteerd, bevestigd, aangemeld,
  afgemeld, (?:in|uit)geschakeld, (?:aan|uit)?gezet, ingesteld, (?:in)?gepland, geschreven, opgezegd, geregeld`);
const DO =
  anyOf(`verwijder, wis, voeg, sla, bewaar, boek, reserveer, bestel, annuleer, wijzig, pas, maak, verstuur,
  stuur, betaal, verplaats, vervang, noteer, onthoud, zet, plan, regel`);
const TO_DO =
  anyOf(`verwijderen, wissen, toevoegen, opslaan, boeken, reserveren, bestellen, annuleren, wijzigen,
  aanpassen, aanmaken, versturen, sturen, betalen, verplaatsen, noteren, onthouden, regelen`);

export const nl: ClaimGrammar = {
  done: [
    `(?:ik heb|heb ik|we hebben|wij hebben|is|zijn|werd|werden|staat) (?:\\S+ )*?${DONE}`,
    `^(?:(?!wordt |worden )\\S+ ){0,3}${DONE}$`,
    '^(?:(?:het|dat) is )?(?:klaar|gedaan|gelukt)$',
  ].map(wholeWords),
  promised: [`ik ${DO}|${DO} ik`, `(?:ik (?:zal|ga)|(?:zal|ga) ik) (?:\\S+ )*?${TO_DO}`].map(wholeWords),
  doubt: wholeWords('niet|niets|nooit|geen(?! probleem)|misschien|kan|zou|volgens|meestal'),
  condition: wholeWords('^als|als (?:u|je)|zodra|wanneer|indien|voordat'),
  contrast: /\s(?:maar)\s/,
  fact: wholeWords('(?:in|sinds) (?:1\\d|20)\\d\\d|eeuw|geleden'),
  common: list(`ik, we, u, uw, je, het, de, een, heb, hebben, is, zijn, werd, aan, van, voor, in, op, om,
    en, ja, al, nu, eerder`),
};
