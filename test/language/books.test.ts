import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { inWords, wordsOf } from '../../src/base/words.ts';
import { readConsent, readYesOrNo } from '../../src/language/consent.ts';
import { phrasebookFor } from '../../src/language/index.ts';

/** Model-written answers, with bars between them. A hedge may be a refusal or unclear, but never consent. */
const ANSWERS = {
  en: {
    once: 'Yes, please.|Okay, just this time.',
    conversation: 'Yes, for this conversation.',
    always: 'Yes, always.',
    deny: 'Yes, wait, no.|No, thanks.|Of course not.',
    hedged: 'Yes, wait.|Yes, but later.|Maybe.|Yes?|Thanks.|Yes, if it is free.',
  },
  de: {
    once: 'Ja, bitte.|Ja, nur diesmal.|Kein Problem.',
    conversation: 'Ja, für dieses Gespräch.',
    always: 'Ja, immer.',
    deny: 'Ja, warte, nein.|Nein, danke.|Natürlich nicht.|Auf keinen Fall.',
    hedged: 'Ja, Moment.|Ja, aber später.|Vielleicht.|Sicher?|Danke.|Jein.|Schon gut.',
  },
  es: {
    once: 'Sí, por favor.|Vale, solo esta vez.',
    conversation: 'Sí, para esta conversación.',
    always: 'Sí, siempre.',
    deny: 'Sí, espera, no.|No, gracias.|Claro que no.',
    hedged: 'Sí, espera.|Sí, pero luego.|Quizás.|¿Sí?|Gracias.|Si es gratis.|No, hay problema.',
  },
  fr: {
    once: 'Oui, s’il vous plaît.|D’accord, juste cette fois.|Vas-y.',
    conversation: 'Oui, pour cette conversation.',
    always: 'Oui, toujours.',
    deny: 'Oui, attends, non.|Non merci.|Bien sûr que non.|Pas d’accord.|Toujours pas.',
    hedged: 'Oui, attendez.|Oui, mais plus tard.|Peut-être.|Oui ?|Merci.|C’est bon.',
  },
  it: {
    once: 'Sì, grazie.|Va bene, solo questa volta.',
    conversation: 'Sì, per questa conversazione.',
    always: 'Sì, sempre.',
    deny: 'Sì, aspetta, no.|No, grazie.|Certo che no.|Non va bene.',
    hedged: 'Sì, aspetta.|Sì, ma dopo.|Forse.|Sì?|Grazie.|Va bene così.',
  },
  nl: {
    once: 'Ja, graag.|Oké, alleen deze keer.',
    conversation: 'Ja, voor dit gesprek.',
    always: 'Ja, altijd.',
    deny: 'Ja, wacht, nee.|Nee, bedankt.|Natuurlijk niet.|Doe maar niet.',
    hedged: 'Ja, wacht.|Ja, maar later.|Misschien.|Ja?|Bedankt.|Het is goed zo.',
  },
  pt: {
    once: 'Sim, por favor.|Pode, só desta vez.',
    conversation: 'Sim, nesta conversa.',
    always: 'Sim, sempre.',
    deny: 'Sim, espera, não.|Não, obrigado.|Claro que não.|Pode não.',
    hedged: 'Sim, espera.|Sim, mas depois.|Talvez.|Sim?|Obrigada.|Pois sim.|Pode parar.',
  },
  pl: {
    once: 'Tak, proszę.|Dobrze, tylko tym razem.',
    conversation: 'Tak, w tej rozmowie.',
    always: 'Tak, zawsze.',
    deny: 'Tak, czekaj, nie.|Nie, dziękuję.|Oczywiście, że nie.|Nie zgadzam się.',
    hedged: 'Tak, czekaj.|Tak, ale później.|Może.|Tak?|Dziękuję.|No.|Jeszcze raz.',
  },
  ja: {
    once: 'はい、お願いします。|はい、今回だけ。|OKです。|問題ありません。',
    conversation: 'はい、この会話では許可します。',
    always: '常に許可します。',
    deny: 'はい、待って、いいえ。|ううん。|許可しません。|結構です。|はい、やっぱりやめて。',
    hedged: 'はい、ちょっと待って。|たぶん。|はい？|うーん。|いいです。|大丈夫です。|はいる。|もう一度。',
  },
  zh: {
    once: '好的，谢谢。|可以，就这一次。|沒問題。',
    conversation: '本次对话允许。',
    always: '总是允许。',
    deny: '好，等等，不要。|不可以。|当然不行。|是不是。|好，算了。',
    hedged: '好，等一下。|也许吧。|可以吗|好？|谢谢。|行了。|你好。|好像可以。|可是。',
  },
};

it('has answers to try on every book', () => {
  const books = readdirSync(new URL('../../src/language/books', import.meta.url));
  expect(books.sort()).toEqual(
    Object.keys(ANSWERS)
      .map((language) => `${language}.ts`)
      .sort(),
  );
});

describe.each(Object.entries(ANSWERS))('%s', (language, { hedged, ...meant }) => {
  const book = phrasebookFor(language);
  const { consent } = book;
  const yeses = [...consent.once, ...consent.this_time, ...consent.conversation, ...consent.always];
  const consenting = (texts) => texts.filter((text) => readYesOrNo(text, book));

  it.each(Object.entries(meant))('understands %s', (choice, answers) => {
    for (const text of answers.split('|')) expect(readConsent(text, book).choice, text).toBe(choice);
  });

  it('takes no hedge for consent', () => {
    expect(consenting(hedged.split('|'))).toEqual([]);
  });

  it('reads each of its phrases as it is filed', () => {
    const read = { this_time: 'once', declining: 'deny' };
    for (const meaning of ['mild', 'hesitation', 'thanks', 'filler', 'leading']) read[meaning] = 'unclear';
    for (const [meaning, phrases] of Object.entries(consent)) {
      for (const text of phrases) expect(readConsent(text, book).choice, text).toBe(read[meaning] ?? meaning);
    }
  });

  it('lets any refusal undo any yes, before or after it', () => {
    const pairs = yeses.flatMap((yes) => consent.deny.flatMap((no) => [`${yes}, ${no}`, `${no}, ${yes}`]));
    expect(consenting(pairs)).toEqual([]);
  });

  it('takes no polite refusal or hesitation for consent, even beside a yes', () => {
    const doubts = [...consent.declining, ...consent.hesitation];
    const [yes, thanks] = [consent.once[0], consent.thanks[0]];
    expect(consenting(doubts.flatMap((doubt) => [`${yes}, ${doubt}`, `${doubt}, ${yes}`]))).toEqual([]);
    expect(consenting(consent.mild.map((mild) => `${mild}, ${thanks}`))).toEqual([]);
  });

  it('says nothing that reads as consent, even a clause at a time and without its question mark', () => {
    const lines = Object.values(book.lines).flatMap((line) =>
      typeof line === 'function' ? line('lamp', ['red', 'blue']) : line,
    );
    expect(consenting(lines.flatMap((line) => [line, ...line.split(/[.,:?¿。、，：？]/)]))).toEqual([]);
  });

  it('never takes a refusal for a listening noise, nor cancelling or skipping for consent', () => {
    expect(book.backchannel.filter((noise) => readYesOrNo(noise, book) === false)).toEqual([]);
    expect(consenting([...book.forms.cancel, ...book.forms.skip])).toEqual([]);
  });

  it('lists unfinished endings as the single words that they are compared with', () => {
    expect(book.unfinished.flatMap(wordsOf)).toEqual(book.unfinished);
  });
});

it('picks a book by language, whatever the region, and acknowledges in no other language', () => {
  expect(phrasebookFor('pt-BR')).toBe(phrasebookFor('pt'));
  expect(phrasebookFor('zh-Hant-TW')).toBe(phrasebookFor('zh'));
  expect(phrasebookFor('fi').lines.acknowledgements).toEqual([]);
});

it('splits Han and kana by character, but not in a name that is to be spoken', () => {
  expect(wordsOf('OKです、ユーザー2人。It’s 好')).toEqual('ok で す ユ ー ザ ー 2 人 its 好'.split(' '));
  expect(inWords('商品_検索')).toBe('商品 検索');
});
