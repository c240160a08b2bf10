import { pt as claims } from '../claims/pt.ts';
import { either, list, type Phrasebook } from '../phrasebook.ts';

export const pt: Phrasebook = {
  lines: {
    acknowledgements: [
      'Vejamos.',
      'Um momento.',
      'Vou ver.',
      'Um instante.',
      'Só um segundo.',
      'Vou verificar.',
    ],
    approval: (tool) => `Posso usar a ferramenta ${tool}?`,
    unclear: 'Desculpe, preciso de uma resposta clara.',
    link: 'O link está à sua frente. Avise quando eu puder continuar.',
    send: 'Envio o formulário como está?',
    field: (label) => `O que devo colocar em ${label}?`,
    choice: (label, options) => `O que escolhe em ${label}: ${either('pt', options)}?`,
    toolFailed: 'Desculpe, não funcionou.',
    outcomeUnknown: 'Desculpe, perdi a conexão e não sei se isso foi concluído.',
    modelFailed: 'Desculpe, o meu modelo de linguagem não respondeu. Tente novamente.',
    noAnswer: 'Desculpe, não tenho resposta para isso.',
    cannotDo: 'Desculpe, não posso fazer isso.',
    doNotKnow: 'Desculpe, não tenho essa informação.',
  },
  claims,
  consent: {
    once: list(`sim, ok, okay, claro, claro que sim, com certeza, de acordo, está bem, tá bom,
      pode, pode ser, pode usar, vá em frente, permitir, permito, autorizo, aceito, confirmo,
      sem problema`),
    this_time: list('uma vez, desta vez, dessa vez, esta vez'),
    conversation: list(`nesta conversa, nessa conversa, para esta conversa, durante esta conversa,
      nesta sessão`),
    always: list('sempre, de agora em diante, a partir de agora'),
    deny: list(`não, nao, nunca, jamais, nem, nada, recuso, recusar, negar, cancela, cancelar,
      cancele, pare, chega`),
    filler: list('por favor, obrigado, obrigada, e, só, apenas'),
  },
  forms: {
    cancel: list('cancelar, cancela, cancele, esquece, esqueça, deixa para lá, deixa pra lá'),
    skip: list('pular, pula, pule, saltar, ignorar'),
    done: list('pronto, pronta, feito, terminei, acabei, já está, continue, pode continuar'),
    negations: list('não, nem, exceto, menos, mas, sem'),
  },
  unfinished: list('o, a, os, as, e, ou, mas, porque, se, que, de, do, da, em, no, na, com, por, hã'),
  backchannel: list('mm, hm, hmm, hum, uhum, aham, ah, oh, sim, é, tá, pois, certo, ok, okay'),
};
