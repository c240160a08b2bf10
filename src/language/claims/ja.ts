import { anyOf, type ClaimGrammar, list } from '../phrasebook.ts';

/** Nouns that する makes into verbs. */
const ACTION =
  anyOf(`削除, 消去, 追加, 保存, 予約, 注文, キャンセル, 変更, 更新, 作成, 送信, 送付, 決済, 返金, 送金, 移動,
  コピー, 登録, 記録, 設定, 確定, 完了, 手配, 解約, 上書き, 提出, メモ, セット, オンに, オフに, 支払い`);
/** Other verbs, as they stand before ます. */
const VERB = anyOf(
  '消し, 取り消し, 送り, 支払い, 書き込み, 書き換え, 入れ, 加え, 移し, 覚え, 承り, お取りし, お送りし',
);

export const ja: ClaimGrammar = {
  done: [
    `(?:${ACTION}[をが]?(?:し|いたし|致し|され|でき|させていただき)|${VERB})(?:ておき)?ました(?!か|ら)`,
    `${ACTION}(?:済み|完了)(?:です)?$|完了です$|^できました$`,
  ].map((source) => new RegExp(source)),
  promised: [new RegExp(`(?:${ACTION}を?(?:し|いたし|致し)|${VERB})(?:ておき|てい)?ます(?:ね|$)`)],
  doubt: /によると|かどうか/,
  condition: /^もし|^.*(?:れば|たら|なら|場合)/,
  contrast: /(?<=ました|ません|でした)が/,
  fact: /[0-9]{4}年に|世紀|年前/,
  common: list(`は, を, が, に, の, で, と, ご, お, しました, されています, すでに`),
};
