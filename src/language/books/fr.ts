import { fr as claims } from '../claims/fr.ts';
import { either, list, type Phrasebook } from '../phrasebook.ts';

export const fr: Phrasebook = {
  lines: {
    acknowledgements: [
      'Voyons.',
      'Un instant.',
      'Je regarde.',
      'Une seconde.',
      'Je vérifie.',
      'Je m’en occupe.',
    ],
    approval: (tool) => `Puis-je utiliser l’outil ${tool} ?`,
    unclear: 'Pardon, il me faut une réponse claire.',
    link: 'Le lien est sur votre écran. Dites-moi quand je peux continuer.',
    send: 'Dois-je envoyer le formulaire tel quel ?',
    field: (label) => `Que dois-je indiquer pour ${label} ?`,
    choice: (label, options) => `Que choisissez-vous pour ${label} : ${either('fr', options)} ?`,
    toolFailed: 'Pardon, cela n’a pas fonctionné.',
    outcomeUnknown: 'Désolé, j’ai perdu la connexion et je ne sais pas si cela a abouti.',
    modelFailed: 'Pardon, mon modèle de langage n’a pas répondu. Veuillez réessayer.',
    noAnswer: 'Pardon, je n’ai pas de réponse à cela.',
    cannotDo: 'Pardon, je ne peux pas faire cela.',
    doNotKnow: 'Pardon, je n’ai pas cette information.',
  },
  claims,
  consent: {
    once: list(`oui, ouais, ok, okay, d'accord, bien sûr, volontiers, absolument, certainement,
      vas-y, allez-y, fais-le, faites-le, autoriser, j'autorise, j'accepte, je confirme, pas de problème,
      pas de souci`),
    this_time: list('une fois, une seule fois, cette fois, cette fois-ci, pour cette fois'),
    conversation: list(`pour cette conversation, pendant cette conversation, pour cette session,
      pour cette discussion`),
    always: list('toujours, pour toujours, désormais, dorénavant, à partir de maintenant'),
    deny: list(`non, nan, ne, pas, jamais, aucun, aucune, refuse, refuser, annule, annuler,
      annulez, arrête, arrêtez, stop`),
    filler: list(`s'il vous plaît, s'il te plaît, merci, et, juste, seulement`),
  },
  forms: {
    cancel: list('annuler, annule, annulez, laisse tomber, laissez tomber'),
    skip: list('passer, passe, passez, ignorer'),
    done: list(`fini, terminé, c'est fait, j'ai fini, j'ai terminé, continue, continuez`),
    negations: list('pas, non, ni, sauf, mais, sans'),
  },
  unfinished: list(`des, du, de, mon, ma, mes, votre, et, ou, mais, que, à, au, aux, pour, dans, sur,
    chez, euh`),
  backchannel: list('mm, hm, hmm, mhm, hum, ah, oh, euh, oui, ouais, ok, okay, daccord'),
};
