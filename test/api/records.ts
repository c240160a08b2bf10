import { Log } from '../../src/history/log.ts';

/** The log of one turn, with a tool call if one is given. */
export function turnFacts(reply: number, outcome?: { tool: string; ok: boolean; ms: number }): any[] {
  const call = `call-${reply}`;
  const wrote = (step: number, text: string) => ({
    type: 'model_wrote',
    reply,
    step,
    part: { type: 'text', text },
  });
  const calling = outcome && [
    wrote(0, 'Let me see.'),
    { type: 'tool_requested', call, tool: outcome.tool, arguments: { query: 'opening hours' } },
    { type: 'tool_started', call },
    { type: 'tool_settled', call, ...outcome, text: 'From nine to five. '.repeat(10), displays: [] },
  ];
  return [
    { type: 'user_said', text: `Question number ${reply}: when are you open?`, via: 'speech' },
    ...(calling ?? []),
    wrote(1, 'We are open from nine in the morning until five, every day but Monday.'),
    { type: 'reply_ended', reply, outcome: 'complete', timings: { commit: 200, token: 400, sound: 600 } },
  ];
}

export async function storeConversation(
  { conversations }: any,
  { id, agent = 'default', at }: any,
  facts: any[],
) {
  const lease = await conversations.create({ id, agent, role: 'visitor', startedAt: at });
  const log = new Log({ store: conversations, lease, clock: { now: () => at } as any, folds: [] });
  for (const fact of facts) log.append(fact);
  await log.stored();
}
