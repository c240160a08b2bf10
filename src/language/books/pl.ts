import { pl as claims } from '../claims/pl.ts';
import { either, list, type Phrasebook } from '../phrasebook.ts';

export const pl: Phrasebook = {
  lines: {
    acknowledgements: ['Moment.', 'Sprawdzam.', 'Chwileczkę.', 'Już patrzę.', 'Sekundę.', 'Zaraz zobaczę.'],
    approval: (tool) => `Czy mogę użyć narzędzia ${tool}?`,
    unclear: 'Przepraszam, potrzebuję jednoznacznej odpowiedzi.',
    link: 'Link jest na ekranie. Proszę dać znać, kiedy mam kontynuować.',
    send: 'Czy wysłać formularz w tej postaci?',
    field: (label) => `Co wpisać w polu ${label}?`,
    choice: (label, options) => `Co wybrać w polu ${label}: ${either('pl', options)}?`,
    toolFailed: 'Przepraszam, to się nie udało.',
    outcomeUnknown: 'Przepraszam, połączenie zostało przerwane i nie wiem, czy to się udało.',
    modelFailed: 'Przepraszam, mój model językowy nie odpowiedział. Proszę spróbować ponownie.',
    noAnswer: 'Przepraszam, nie mam na to odpowiedzi.',
    cannotDo: 'Przepraszam, nie mogę tego zrobić.',
    doNotKnow: 'Przepraszam, nie mam tej informacji.',
  },
  claims,
  consent: {
    once: list(`tak, no tak, ok, okej, okay, dobrze, jasne, pewnie, oczywiście, zgoda, zgadzam się,
      w porządku, możesz, śmiało, zrób to, zezwól, zezwalam, akceptuję, potwierdzam, bez problemu`),
    this_time: list('raz, jeden raz, ten raz, tym razem'),
    conversation: list('w tej rozmowie, na tę rozmowę, podczas tej rozmowy, w tej sesji'),
    always: list('zawsze, na zawsze, od teraz'),
    deny: list('nie, nigdy, nic, odmawiam, odmów, odrzuć, anuluj, przerwij, przestań, stop'),
    filler: list('proszę, poproszę, dziękuję, dzięki, i, tylko'),
  },
  forms: {
    cancel: list('anuluj, proszę anulować, nieważne, zapomnij, rezygnuję'),
    skip: list('pomiń, pomiń to, proszę pominąć'),
    done: list('gotowe, zrobione, skończyłem, skończyłam, kontynuuj'),
    negations: list('nie, ani, oprócz, poza, ale, bez'),
  },
  unfinished: list('i, a, lub, albo, ale, bo, że, żeby, jeśli, czy, w, z, na, do, od, dla, o, yyy, eee'),
  backchannel: list('mm, hm, hmm, mhm, aha, ach, o, no, tak, ok, okej, jasne'),
};
