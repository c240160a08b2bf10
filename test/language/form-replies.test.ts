import { expect, test } from 'vitest';
import { each, filling } from './answers.ts';

/** Model-written replies to a form's question. */
test.each([
  ['en', 'name', 'cancel', "I want to cancel|Can we stop?|Actually, never mind.|I don't want to continue"],
  ['en', 'name', 'question', "Why do you need that?|why do you need my name|What's this for|Do I have to?"],
  ['en', 'name', 'skip', "Can I skip this one?|I don't know"],
  ['en', 'name', 'back', 'Go back|Wait, I made a mistake'],
  ['en', 'name', 'repeat', 'Could you repeat that?|Sorry?'],
  ['en', 'name', 'withhold', "I'd rather not say|That's none of your business"],
  ['en', 'name', 'unclear', "Okay.|Hold on|I'd like to speak to a person|Don't cancel the form"],
  ['en', 'name', '=Sam', "My name is Sam|It's Sam.|Um, I'm Sam, thanks.|Sam?|Yes, call me Sam"],
  ['en', 'name', 'cancel', "Oh forget it, it's too much hassle."],
  ['en', 'name', 'unclear', 'This is ridiculous.|Speak to an agent.'],
  ['en', 'name', '=Will', 'This is Will.'],
  ['en', 'name', '=Skip', 'My name is Skip'],
  ['en', 'message', 'cancel', 'I want to cancel'],
  ['en', 'message', 'question', 'Why do you need that?'],
])('in %s, for a %s, these are %s: %s', (language, label, read, replies) => {
  for (const text of each(replies)) expect(filling(label, text, language), text).toBe(read);
});

test.each([
  ['name', 'Will|May|Skip Johnson|Will Smith|Do Van An|Anna Back|Howard|Sam Jr|Noel|How Lee|Isla|Mya'],
  ['reason', 'I changed my mind|I made a mistake|It was great'],
  ['company', 'Stop and Shop|The Back Room|Next Level Ltd'],
  ['message', "I want to cancel my subscription|Why is my bill so high?|It's broken|No onions, please"],
])('a %s that holds such words is kept: %s', (label, values) => {
  for (const text of each(values)) expect(filling(label, text)).toBe(`=${text}`);
});

test.each([
  [
    'de',
    'Ich möchte abbrechen.|Warum brauchen Sie das?|Zurück, bitte.|Das möchte ich nicht sagen.|Ich heiße Sam.',
  ],
  ['es', 'Quiero cancelar.|¿Para qué necesita eso?|Quiero volver atrás.|Prefiero no decirlo.|Me llamo Sam.'],
  ['fr', 'Je veux annuler.|Pourquoi ?|Je me suis trompé.|Je préfère ne pas le dire.|Je m’appelle Sam.'],
  ['it', 'Voglio annullare.|A cosa serve?|Torna indietro.|Preferisco non dirlo.|Mi chiamo Sam.'],
  ['nl', 'Ik wil stoppen.|Waarom heeft u dat nodig?|Ga terug.|Dat zeg ik liever niet.|Mijn naam is Sam.'],
  ['pl', 'Chcę anulować.|Po co ci to?|Cofnij.|Wolę nie mówić.|Nazywam się Sam.'],
  ['pt', 'Quero cancelar.|Por que precisa disso?|Quero voltar.|Prefiro não dizer.|Meu nome é Sam.'],
  ['ja', 'キャンセルしたいです。|なぜ必要ですか？|前に戻ってください。|言いたくないです。|名前はSamです。'],
  ['zh', '我想取消。|为什么需要这个？|返回上一步。|我不想说。|我叫Sam。'],
])('%s knows a wish, a question, a refusal and a name', (language, replies) => {
  const read = each(replies).map((text) => filling('name', text, language));
  expect(read).toEqual(['cancel', 'question', 'back', 'withhold', '=Sam']);
});
