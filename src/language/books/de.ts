import { de as claims } from '../claims/de.ts';
import { either, list, type Phrasebook } from '../phrasebook.ts';

export const de: Phrasebook = {
  lines: {
    acknowledgements: [
      'Moment.',
      'Sofort.',
      'Ich schaue nach.',
      'Einen Augenblick.',
      'Mal sehen.',
      'Eine Sekunde.',
    ],
    approval: (tool) => `Darf ich das Werkzeug ${tool} verwenden?`,
    unclear: 'Entschuldigung, ich brauche eine eindeutige Antwort.',
    link: 'Der Link steht auf dem Bildschirm. Sagen Sie mir, wann ich fortfahren soll.',
    send: 'Soll ich das Formular so abschicken?',
    field: (label) => `Was soll ich bei ${label} eintragen?`,
    choice: (label, options) => `Was wählen Sie bei ${label}: ${either('de', options)}?`,
    toolFailed: 'Das hat leider nicht funktioniert.',
    outcomeUnknown: 'Entschuldigung, die Verbindung war weg, und ich weiß nicht, ob das geklappt hat.',
    modelFailed: 'Mein Sprachmodell hat leider nicht geantwortet. Bitte versuchen Sie es erneut.',
    noAnswer: 'Darauf habe ich leider keine Antwort.',
    cannotDo: 'Das kann ich leider nicht tun.',
    doNotKnow: 'Diese Information habe ich leider nicht.',
  },
  claims,
  consent: {
    once: list(`ja, jawohl, jep, ok, okay, klar, na klar, sicher, gern, gerne, natürlich,
      einverstanden, in Ordnung, erlauben, erlaubt, genehmigt, bestätigen, mach das, mach es,
      machen Sie das, nur zu, kein Problem`),
    this_time: list('einmal, diesmal, dieses Mal'),
    conversation: list('für dieses Gespräch, für diese Unterhaltung, für diese Sitzung, für diesen Chat'),
    always: list('immer, von jetzt an, von nun an'),
    deny: list(`nein, nee, ne, nö, nicht, nichts, nie, niemals, kein, keine, keinen, keinesfalls,
      ablehnen, abgelehnt, abbrechen, stopp, stop, halt, lass es, lass das`),
    filler: list('bitte, danke, vielen Dank, und, nur, das, es'),
  },
  forms: {
    cancel: list('abbrechen, bitte abbrechen, Abbruch, vergiss es, vergessen Sie es'),
    skip: list('überspringen, bitte überspringen, auslassen'),
    done: list('fertig, erledigt, ich bin fertig, bin fertig, weiter, mach weiter'),
    negations: list('nicht, kein, keine, keinen, außer, aber, ohne'),
  },
  unfinished: list(`dem, einem, einer, mein, meine, meinen, und, oder, aber, weil, wenn, dass, ob, für,
    von, zum, zur, im, äh, ähm`),
  backchannel: list('mm, hm, hmm, mhm, aha, ah, oh, ach, äh, ähm, ja, ok, okay, genau'),
};
