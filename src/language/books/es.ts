import { es as claims } from '../claims/es.ts';
import { either, list, type Phrasebook } from '../phrasebook.ts';

export const es: Phrasebook = {
  lines: {
    acknowledgements: [
      'A ver.',
      'Un momento.',
      'Lo miro.',
      'Un segundo.',
      'Enseguida.',
      'Voy a comprobarlo.',
    ],
    approval: (tool) => `¿Puedo usar la herramienta ${tool}?`,
    unclear: 'Perdón, necesito una respuesta clara.',
    link: 'El enlace está en su pantalla. Avíseme cuando pueda continuar.',
    send: '¿Envío el formulario tal como está?',
    field: (label) => `¿Qué pongo en ${label}?`,
    choice: (label, options) => `¿Qué elige en ${label}: ${either('es', options)}?`,
    toolFailed: 'Lo siento, no ha funcionado.',
    outcomeUnknown: 'Lo siento, perdí la conexión y no sé si se completó.',
    modelFailed: 'Lo siento, mi modelo de lenguaje no ha respondido. Inténtelo de nuevo.',
    noAnswer: 'Lo siento, no tengo respuesta para eso.',
    cannotDo: 'Lo siento, no puedo hacer eso.',
    doNotKnow: 'Lo siento, no tengo esa información.',
  },
  claims,
  consent: {
    once: list(`sí, si, vale, ok, okay, claro, claro que sí, de acuerdo, por supuesto, desde luego,
      adelante, dale, hazlo, hágalo, está bien, permitir, acepto, confirmo, sin problema`),
    this_time: list('una vez, esta vez, por esta vez'),
    conversation: list(`para esta conversación, en esta conversación, durante esta conversación,
      para esta sesión, en esta sesión`),
    always: list('siempre, de ahora en adelante, a partir de ahora'),
    deny: list(`no, nunca, jamás, ni, tampoco, nada, rechazo, rechazar, denegar, cancela, cancelar,
      cancele, detente, pare, alto, basta`),
    filler: list('por favor, gracias, muchas gracias, y, solo, sólo'),
  },
  forms: {
    cancel: list('cancelar, cancela, cancele, cancélalo, olvídalo, déjalo'),
    skip: list('omitir, omítelo, saltar, sáltalo'),
    done: list('listo, lista, hecho, ya está, he terminado, ya terminé, continúa, continúe'),
    negations: list('no, ni, excepto, salvo, menos, pero, sin'),
  },
  unfinished: list(`el, la, los, las, un, mi, tu, su, y, o, pero, porque, que, de, del, a, al, para,
    con, en, por, eh, em`),
  backchannel: list('mm, hm, hmm, mhm, ajá, ah, oh, eh, sí, ya, vale, claro, ok, okay'),
};
