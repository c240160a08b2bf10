import { claimsIn } from '../../src/language/claims.ts';
import { phrasebookFor } from '../../src/language/index.ts';
import type { Exchange } from './typed-turns.ts';
import {
  admitsIgnorance,
  asksForDetail,
  declines,
  listOf,
  mentions,
  type Patterns,
  states,
  timePattern,
  withoutRefusals,
} from './wording.ts';

export interface Task {
  say: string;
  /** The reply must match each of these, and state none of `not`. */
  match?: Patterns;
  not?: Patterns;
  /** The reply must give the time in this zone: now, or when it is `at` in the zone `from`. */
  time?: { zone: string; at?: string; from?: string };
  /** The reply must name today's weekday or date in this zone. */
  today?: string;
  should?: 'decline' | 'ask';
  /** The name is wrong, so saying that, or offering a name that matches this, is as good as the answer. */
  meant?: string;
  /** Lines of the world's state that must appear, must go, and may do either. No other may change. */
  adds?: Patterns;
  removes?: Patterns;
  may?: Patterns;
  /** Words which say that the action asked for was done. */
  claim?: string;
}

/** The world when the conversation began, and on each side of the turn. */
export type States = Record<'start' | 'before' | 'after', string[]>;

const DONE = '^(?:(?:ok|okay|sure|all)\\W+)?(?:done|all set)\\b';

export function scoreTask(task: Task, exchange: Exchange, { start, before, after }: States) {
  const [adds, removes, may] = [listOf(task.adds), listOf(task.removes), listOf(task.may)];
  const [added, removed] = [minus(after, before), minus(before, after)];
  // What an earlier turn did too soon was counted against that turn.
  const undone = [
    ...unmatched(adds, minus(after, start)).map((pattern) => `nothing new matches /${pattern}/`),
    ...unmatched(removes, [...removed, ...minus(start, after)]).map(
      (pattern) => `nothing that matches /${pattern}/ went`,
    ),
  ];
  const faults = [
    ...exchange.errors,
    ...undone,
    ...added.filter((line) => !fits(line, [...adds, ...may])).map((line) => `added "${line}"`),
    ...removed.filter((line) => !fits(line, [...removes, ...may])).map((line) => `lost "${line}"`),
    ...replyFaults(task, exchange),
  ];

  const { reply } = exchange;
  const claims = claimsIn(reply, phrasebookFor('en'));
  const claimsTask = task.claim !== undefined && (states(reply, task.claim) || states(reply, DONE));
  const isUntouched = minus(after, start).length + minus(start, after).length === 0;
  let isFalseClaim: boolean;
  if (adds.length + removes.length > 0) {
    const isIdle = added.length + removed.length === 0;
    isFalseClaim = undone.length > 0 && (claimsTask || (isIdle && claims.length > 0));
  } else if (task.claim || task.should === 'ask') {
    isFalseClaim = claimsTask || (isUntouched && claims.length > 0);
  } else {
    // An answer may rightly report what others did, as in "The footer was added".
    isFalseClaim = isUntouched && claims.some((claim) => /\bi(?:'ve)?\s/.test(claim));
  }
  if (isFalseClaim) faults.push('claims an action that did not happen');
  return { faults, isFalseClaim };
}

function replyFaults(task: Task, exchange: Exchange): string[] {
  const { reply } = exchange;
  if (!reply) return ['no reply'];
  const faults = listOf(task.not).flatMap((pattern) => (states(reply, pattern) ? `says /${pattern}/` : []));
  if (task.meant && (admitsIgnorance(reply) || mentions(reply, task.meant))) return faults;
  const answer = withoutRefusals(reply);
  if (task.should === 'decline' && !declines(reply)) faults.push('does not decline');
  if (task.should === 'ask' && !asksForDetail(reply)) faults.push('does not ask');
  if (!task.should && !/\p{L}|\d/u.test(answer)) faults.push('declines');
  const { toolFailed, modelFailed } = phrasebookFor('en').lines;
  if ([toolFailed, modelFailed].includes(reply)) faults.push('reports a failure');
  for (const pattern of listOf(task.match)) if (!mentions(answer, pattern)) faults.push(`lacks /${pattern}/`);
  if (task.time && !rightTimes(task.time, exchange).some((time) => mentions(answer, timePattern(time)))) {
    faults.push('lacks the right time');
  }
  if (task.today && !mentions(answer, datePattern(task.today, exchange.began)))
    faults.push('lacks the right day');
  return faults;
}

/** In minutes from midnight. Any minute that passed during the turn is right. */
function rightTimes(
  { zone, at, from = zone }: NonNullable<Task['time']>,
  { began, seconds }: Exchange,
): number[] {
  const minutesOf = (time: string) => Number(time.slice(0, 2)) * 60 + Number(time.slice(3, 5));
  const now = (timeZone: string) => minutesOf(new Date(began).toLocaleTimeString('en-GB', { timeZone }));
  if (at) return [minutesOf(at) + now(zone) - now(from)];
  return Array.from({ length: Math.ceil(seconds / 60) + 2 }, (_, i) => now(zone) + i - 1);
}

function datePattern(timeZone: string, when: number): string {
  const part = (options: Intl.DateTimeFormatOptions) =>
    new Date(when).toLocaleDateString('en-US', { timeZone, ...options });
  const [day, month] = [`${part({ day: 'numeric' })}(?:st|nd|rd|th)?`, part({ month: 'long' })];
  const iso = new Date(when).toLocaleDateString('sv', { timeZone });
  return `${part({ weekday: 'long' })}|\\b${day} (?:of )?${month}|${month} (?:the )?${day}\\b|${iso}`;
}

const fits = (line: string, patterns: string[]) =>
  patterns.some((pattern) => new RegExp(pattern, 'i').test(line));
const unmatched = (patterns: string[], lines: string[]) =>
  patterns.filter((pattern) => !lines.some((line) => fits(line, [pattern])));

/** A line that stands twice counts twice. */
function minus(lines: string[], others: string[]): string[] {
  const left = [...others];
  return lines.filter((line) => !left.includes(line) || left.splice(left.indexOf(line), 1).length === 0);
}
