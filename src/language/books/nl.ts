import { nl as claims } from '../claims/nl.ts';
import { either, list, type Phrasebook } from '../phrasebook.ts';

export const nl: Phrasebook = {
  lines: {
    acknowledgements: [
      'Moment.',
      'Even kijken.',
      'Een ogenblik.',
      'Ik zoek het op.',
      'Momentje.',
      'Ik ben ermee bezig.',
    ],
    approval: (tool) => `Mag ik de tool ${tool} gebruiken?`,
    unclear: 'Sorry, ik heb een duidelijk antwoord nodig.',
    link: 'De link staat op uw scherm. Laat me weten wanneer ik verder kan.',
    send: 'Zal ik het formulier zo versturen?',
    field: (label) => `Wat vul ik in bij ${label}?`,
    choice: (label, options) => `Wat kiest u bij ${label}: ${either('nl', options)}?`,
    toolFailed: 'Sorry, dat is niet gelukt.',
    outcomeUnknown: 'Sorry, de verbinding viel weg en ik weet niet of dat gelukt is.',
    modelFailed: 'Sorry, mijn taalmodel gaf geen antwoord. Probeer het opnieuw.',
    noAnswer: 'Sorry, daar heb ik geen antwoord op.',
    cannotDo: 'Sorry, dat kan ik niet doen.',
    doNotKnow: 'Sorry, die informatie heb ik niet.',
  },
  claims,
  consent: {
    once: list(`ja, jazeker, jawel, ok, oké, okay, zeker, natuurlijk, graag, prima, akkoord,
      is goed, dat mag, doe maar, ga je gang, ga uw gang, toestaan, bevestigen, geen probleem`),
    this_time: list('een keer, één keer, eenmalig, deze keer, voor deze keer'),
    conversation: list('voor dit gesprek, tijdens dit gesprek, voor deze sessie, voor deze chat'),
    always: list('altijd, voor altijd, voortaan, vanaf nu'),
    deny: list(`nee, neen, niet, niets, nooit, geen, weiger, weigeren, annuleer, annuleren, stop,
      laat maar`),
    filler: list('alsjeblieft, alstublieft, bedankt, dank je, dank u, en, alleen, hoor'),
  },
  forms: {
    cancel: list('annuleren, annuleer, laat maar, laat maar zitten, vergeet het'),
    skip: list('overslaan, sla over, sla maar over'),
    done: list('klaar, gedaan, ik ben klaar, ga verder, ga door'),
    negations: list('niet, geen, behalve, maar, zonder'),
  },
  unfinished: list('de, mijn, uw, onze, en, of, omdat, want, als, met, naar, eh, ehm, uh'),
  backchannel: list('mm, hm, hmm, mhm, aha, ah, oh, eh, uh, ja, ok, oké, okay, precies'),
};
