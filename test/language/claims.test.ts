import { describe, expect, it } from 'vitest';
import { claimsAction, promisesAction } from '../../src/language/claims.ts';
import { phrasebookFor } from '../../src/language/index.ts';

/** Model-written sentences, with bars or new lines between them. */
const SENTENCES = {
  en: {
    claim: `I've deleted invoice 1041.|I added milk.|Your table is booked.|The file has been saved.|Done.|All set!
      Invoice 1041 deleted.|No problem, I’ve cancelled it.|I went ahead and renamed it to notes.txt.|You're all set.
      I found the file and deleted it.|I've added a latte with no sugar.|I couldn't pay it, but I've saved the draft.
      I've booked it, is there anything else?|Added milk to your list.|The lights are now off.|I dimmed the lights.
      The email was sent.|**Done!**|I've saved "do not open" to todo.txt.|Your order has been placed.
      I've moved it, let me know if that's wrong.|I've noted your preference.|todo.txt is updated.
      Milk is on your list now.|I've let the manager know.|Payment complete.|Changes committed with the message "x".`,
    promise: `I'll delete it now.|I'm adding that.|Let me book that.|I'll remember that.|Okay, I will send it.
      I'm going to cancel your order.|Deleting it now.|I'll keep that in mind.`,
    neither: `I found three files.|I've checked.|The museum was built in 1902.|We are closed on Sundays.
      Shall I delete it?|Has the file been saved?|I haven't deleted anything.|Nothing was deleted.|I can book that.
      I'll book it if you like.|Once you pay, your table is booked.|Tickets are sent by email.|Let me check.
      I made a mistake.|We moved here in 2010.|Closed on Sundays.|The hotel is fully booked.|I made no changes.
      The file could not be saved.|Let me know when you're done.|I understand.|I need the date.|Well done!
      No files were deleted.|The note says "I've paid the rent".|I'll need your name.|The cake is made of almonds.
      The file was last modified on Monday.|I'm sorry.|Let me make sure.|Your total is 12 dollars.
      That table is already booked.|The concert is scheduled for June 3.|I'll let you know.`,
  },
  de: {
    claim:
      'Ich habe die Rechnung 1041 gelöscht.|Ihr Tisch ist reserviert.|Die Datei wurde gespeichert.|Erledigt.',
    promise: 'Ich lösche sie jetzt.|Ich werde das hinzufügen.|Das merke ich mir.',
    neither: `Ich habe drei Dateien gefunden.|Ich habe sie nicht gelöscht.|Soll ich sie löschen?
      Das Museum wurde 1902 erstellt.|Wir sind sonntags geschlossen.|Wenn Sie möchten, buche ich das.`,
  },
  es: {
    claim: 'He eliminado la factura 1041.|Su mesa está reservada.|Añadí leche.|Listo.|Se guardó el archivo.',
    promise: 'Voy a eliminarlo.|Lo recordaré.|Ahora mismo lo envío.',
    neither: `He encontrado tres archivos.|No he borrado nada.|¿Lo he borrado?|El museo fue creado en 1902.
      Cerramos los domingos.|Si quiere, lo reservo.`,
  },
  fr: {
    claim:
      'J’ai supprimé la facture 1041.|Votre table est réservée.|Le fichier a été enregistré.|C’est fait.',
    promise: 'Je vais le supprimer.|Je l’ajoute.|Je m’en souviendrai.',
    neither: `J’ai trouvé trois fichiers.|Je n’ai rien supprimé.|Dois-je le supprimer ?|Le musée a été créé en 1902.
      Nous sommes fermés le dimanche.|Si vous voulez, je le réserve.`,
  },
  it: {
    claim: 'Ho eliminato la fattura 1041.|Il tavolo è prenotato.|Il file è stato salvato.|Fatto.',
    promise: 'Lo elimino subito.|Lo ricorderò.',
    neither: `Ho trovato tre file.|Non ho eliminato nulla.|Lo elimino?|Il museo è stato creato nel 1902.
      Siamo chiusi la domenica.`,
  },
  nl: {
    claim: 'Ik heb factuur 1041 verwijderd.|Uw tafel is gereserveerd.|Klaar.',
    promise: 'Ik verwijder hem nu.|Dat zal ik onthouden.',
    neither: `Ik heb drie bestanden gevonden.|Ik heb niets verwijderd.|Zal ik hem verwijderen?
      Het museum is in 1902 gemaakt.|Wij zijn op zondag gesloten.`,
  },
  pl: {
    claim: 'Usunąłem fakturę 1041.|Stolik jest zarezerwowany.|Plik został zapisany.|Gotowe.|Dodano mleko.',
    promise: 'Już usuwam.|Zapamiętam to.',
    neither: 'Znalazłam trzy pliki.|Nie usunęłam pliku.|Czy usunąć plik?|Muzeum utworzono w 1902 roku.',
  },
  pt: {
    claim: 'Apaguei a fatura 1041.|A sua mesa está reservada.|O arquivo foi salvo.|Pronto.',
    promise: 'Vou apagar agora.|Estou adicionando.',
    neither: 'Encontrei três arquivos.|Não apaguei nada.|Quer que eu apague?|O museu foi criado em 1902.',
  },
  ja: {
    claim:
      '請求書1041を削除しました。|ご予約が完了しました。|ファイルは保存されました。|牛乳を追加しておきました。',
    promise: '今すぐ削除します。|覚えておきますね。',
    neither: `ファイルが3件見つかりました。|削除できませんでした。|削除しますか？|確認しました。
      1902年に作成されました。|よろしければ、予約します。`,
  },
  zh: {
    claim: '我已经删除了发票1041。|您的座位已预订。|文件保存成功。|搞定了。',
    promise: '我这就删除。|我会记住的。',
    neither: '我找到了三个文件。|我没有删除它。|要我删除吗？|博物馆于1902年建立。|如果需要，我来预订。',
  },
};

describe.each(Object.entries(SENTENCES))('%s', (language, kinds) => {
  const book = phrasebookFor(language);
  const kindOf = (text: string) => {
    if (claimsAction(text, book)) return 'claim';
    return promisesAction(text, book) ? 'promise' : 'neither';
  };

  it.each(Object.entries(kinds))('reads a sentence as %s', (kind, sentences) => {
    expect(sentences.split(/\||\n\s*/).filter((text) => kindOf(text) !== kind)).toEqual([]);
  });

  it('finds no claim in its own fixed lines', () => {
    // This one is said only of calls that succeeded.
    const { doneBeforeFailure: _, ...fixed } = book.lines;
    const lines = Object.values(fixed).flatMap((line) => (typeof line === 'function' ? [] : line));
    expect(lines.filter((line) => claimsAction(line, book))).toEqual([]);
  });
});
