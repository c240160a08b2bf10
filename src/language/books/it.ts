import { it as claims } from '../claims/it.ts';
import { either, list, type Phrasebook } from '../phrasebook.ts';

export const it: Phrasebook = {
  lines: {
    acknowledgements: ['Vediamo.', 'Un attimo.', 'Controllo.', 'Un momento.', 'Un secondo.', 'Ci penso io.'],
    approval: (tool) => `Posso usare lo strumento ${tool}?`,
    unclear: 'Scusi, mi serve una risposta chiara.',
    link: 'Il link è sullo schermo. Mi dica quando posso continuare.',
    send: 'Invio il modulo così com’è?',
    field: (label) => `Che cosa indico per ${label}?`,
    choice: (label, options) => `Che cosa sceglie per ${label}: ${either('it', options)}?`,
    toolFailed: 'Mi dispiace, non ha funzionato.',
    outcomeUnknown: 'Mi dispiace, ho perso la connessione e non so se è andato a buon fine.',
    modelFailed: 'Mi dispiace, il mio modello linguistico non ha risposto. Riprovi.',
    noAnswer: 'Mi dispiace, non ho una risposta.',
    cannotDo: 'Mi dispiace, non posso farlo.',
    doNotKnow: 'Mi dispiace, non ho questa informazione.',
  },
  claims,
  consent: {
    once: list(`sì, si, ok, okay, certo, certamente, va bene, d'accordo, volentieri, procedi,
      proceda, fallo, fai pure, faccia pure, vai pure, consenti, accetto, confermo, nessun problema`),
    this_time: list('una volta, questa volta, stavolta, per questa volta'),
    conversation: list(`per questa conversazione, in questa conversazione, per questa sessione,
      per questa chat`),
    always: list(`sempre, per sempre, d'ora in poi, da ora in poi`),
    deny: list(`no, non, mai, niente, affatto, rifiuto, rifiuta, nega, annulla, annullare, ferma,
      fermo, fermati, basta, stop`),
    filler: list('per favore, per piacere, grazie, e, solo, soltanto'),
  },
  forms: {
    cancel: list('annulla, annullare, lascia stare, lascia perdere, lasci stare'),
    skip: list('salta, salti, saltalo'),
    done: list('fatto, finito, ho fatto, ho finito, continua, continui'),
    negations: list('non, no, né, tranne, eccetto, ma, senza'),
  },
  unfinished: list(`il, lo, la, gli, le, un, e, o, ma, se, che, di, del, della, a, al, da, in, con,
    per, ehm`),
  backchannel: list('mm, hm, hmm, mhm, ah, oh, eh, ehm, sì, già, certo, ok, okay'),
};
