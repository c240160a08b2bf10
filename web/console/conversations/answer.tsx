import type { TimedCall } from '../../../src/protocol/api/conversations.ts';

const ANSWERS: Record<string, [label: string, tone: string]> = {
  once: ['Allowed once', 'good'],
  conversation: ['Allowed from then on', 'good'],
  always: ['Always allowed', 'good'],
  deny: ['Denied', 'danger'],
  accept: ['Answered', 'good'],
  decline: ['Declined', 'danger'],
  cancel: ['Cancelled', 'hint'],
};

export function Answer({ question: { answer = '', closed } }: { question: TimedCall['questions'][number] }) {
  const [label, tone] =
    ANSWERS[answer] ?? (closed === undefined ? ['Waiting', 'warn'] : ['Withdrawn', 'hint']);
  return <span class={`answer ${tone}`}>{label}</span>;
}
