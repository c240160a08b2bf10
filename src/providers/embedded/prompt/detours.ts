import type { Message } from '../../../reasoning/model.ts';
import { textOf } from '../../../reasoning/tokens.ts';
import { stepsIn } from '../evidence/evidence.ts';
import type { Step } from '../evidence/facts.ts';
import { isEmpty } from '../evidence/results.ts';
import { Vocabulary } from '../evidence/words.ts';
import { isListing } from '../planning/stores.ts';
import type { ListedTool } from './tool-list.ts';
import { DECLINED } from './turns.ts';

/** The conversation without the looks that led nowhere, or only to another look. They cost time, and mislead. */
export function withoutDetours(messages: readonly Message[], tools: readonly ListedTool[]): Message[] {
  const steps = stepsIn(messages, tools);
  const isDetour = (step: Step) => {
    const turn = messages.slice(step.at).find((one, at) => at > 0 && isSpeech(one));
    const wasDeclined = turn && Object.values(DECLINED).includes(textOf(turn));
    const isFollowed = steps.some(({ at, readOnly }) => at === step.at + 2 && readOnly);
    const asked = messages.slice(0, step.at).findLast(({ role }) => role === 'user');
    const isBeside = () => new Vocabulary([step.text]).shareOf(asked ? textOf(asked) : '') === 0;
    return wasDeclined || (isFollowed && (!step.ok || isListing(step) || isEmpty(step.text) || isBeside()));
  };
  const kept = new Set(steps.filter((step) => !step.readOnly || !isDetour(step)).map(({ at }) => at));
  const dropped = new Set(steps.flatMap(({ at }) => (kept.has(at) ? [] : [at, at + 1])));
  return messages.filter((_, at) => !dropped.has(at));
}

function isSpeech(message: Message): boolean {
  return message.role === 'assistant' && message.parts.every(({ type }) => type !== 'call');
}
