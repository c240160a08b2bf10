import { zh as claims } from '../claims/zh.ts';
import { either, list, type Phrasebook } from '../phrasebook.ts';

/** It speaks in simplified characters, and understands traditional ones too. */
export const zh: Phrasebook = {
  lines: {
    acknowledgements: ['稍等。', '我看看。', '正在查。', '请稍等。', '我查一下。', '马上。'],
    approval: (tool) => `我可以使用${tool}工具吗？`,
    unclear: '抱歉，我需要一个明确的答复。',
    link: '链接已显示在屏幕上。完成后请告诉我。',
    send: '要按现在的内容提交表单吗？',
    field: (label) => `${label}是什么？`,
    choice: (label, options) => `${label}选哪一个：${either('zh', options)}？`,
    toolFailed: '抱歉，操作没有成功。',
    outcomeUnknown: '抱歉，连接中断了，我不确定刚才的操作是否成功。',
    modelFailed: '抱歉，我的语言模型没有响应。请再试一次。',
    noAnswer: '抱歉，这个问题我答不上来。',
    cannotDo: '抱歉，这个我做不到。',
    doNotKnow: '抱歉，我没有这方面的信息。',
  },
  claims,
  consent: {
    once: list(
      '是, 是的, 好, 好的, 好啊, 好吧, 行, 对, 對, 可以, 同意, 允许, 允許, 确认, 確認, 当然, 當然, 没问题, 沒問題, ok, okay',
    ),
    this_time: list('一次, 这次, 這次, 这一次, 這一次'),
    conversation: list('本次对话, 本次對話, 这次对话, 這次對話, 本次会话'),
    always: list('总是, 總是, 始终, 始終, 以后都, 以後都'),
    deny: list('不, 不要, 不用, 别, 別, 没, 沒, 否, 勿, 甭, 拒绝, 拒絕, 取消, 停, 停止, 算了'),
    filler: list('请, 請, 谢谢, 謝謝, 就, 只, 仅, 僅'),
  },
  forms: {
    cancel: list('取消, 取消吧, 请取消, 請取消, 算了, 算了吧'),
    skip: list('跳过, 跳過, 跳过吧, 略过, 略過'),
    done: list('好了, 完成, 完成了, 做完了, 弄好了, 继续, 繼續'),
    negations: list('不, 别, 別, 没, 沒, 除了'),
  },
  unfinished: list('跟, 把, 或, 但, 与, 與, 呃'),
  backchannel: list('嗯, 哦, 噢, 啊, 呃, 对, 對, 好'),
};
