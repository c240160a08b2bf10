import { ja as claims } from '../claims/ja.ts';
import { either, list, type Phrasebook } from '../phrasebook.ts';

/** 「いいです」 and 「大丈夫です」 can mean yes or no, so neither is here. */
export const ja: Phrasebook = {
  lines: {
    acknowledgements: [
      'ええと。',
      '確認します。',
      'お待ちください。',
      '調べます。',
      '少々お待ちください。',
      '見てみます。',
    ],
    approval: (tool) => `${tool}というツールを使ってもよろしいですか？`,
    unclear: 'すみません、はっきりお答えください。',
    link: '画面にリンクを表示しました。済みましたらお知らせください。',
    send: 'この内容でフォームを送信しますか？',
    field: (label) => `${label}は何ですか？`,
    choice: (label, options) => `${label}は、${either('ja', options)}のどれにしますか？`,
    toolFailed: 'すみません、うまくいきませんでした。',
    outcomeUnknown: 'すみません、接続が切れたため、完了したかどうか分かりません。',
    modelFailed: 'すみません、言語モデルから応答がありませんでした。もう一度お試しください。',
    noAnswer: 'すみません、それにはお答えできません。',
    cannotDo: 'すみません、それはできません。',
    doNotKnow: 'すみません、その情報は持っていません。',
  },
  claims,
  consent: {
    once: list(`はい, うん, ok, オーケー, オッケー, どうぞ, もちろん, お願い, お願いします,
      おねがいします, 許可, 許可します, 承認します, 使ってください, 進めてください, 問題ない,
      問題ありません, 構いません`),
    this_time: list('今回, 今回は, 一回, 一度'),
    conversation: list('この会話では, この会話の間, この会話の間は, この会話中は, このセッションでは'),
    always: list('常に, 今後も, これからも, 今後は常に'),
    deny: list(
      'いいえ, いえ, いや, 嫌, ううん, だめ, ダメ, 駄目, ない, ません, やめ, 止め, 中止, 拒否, 不要, 不許可, 結構, キャンセル, ストップ',
    ),
    filler: list('です, だけ, ありがとう, ありがとうございます'),
  },
  forms: {
    cancel: list('キャンセル, キャンセルして, キャンセルします, 中止, やめて, やめます'),
    skip: list('スキップ, スキップして, 飛ばして, 飛ばしてください'),
    done: list('完了, 完了しました, できた, できました, 終わった, 終わりました, 続けて, 続けてください'),
    negations: list('ない, なく, ません, 以外, なし, 抜き'),
  },
  unfinished: list('を, が, と'),
  backchannel: list('うん, はい, ええ, ん, ああ, へえ, ふーん, なるほど'),
};
