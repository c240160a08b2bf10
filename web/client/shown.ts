import type { Display } from '../../src/protocol/display.ts';

/** Each open app is a running page, so past this many the oldest is closed. */
const MOST_APPS = 3;

/** A call whose displays are on the screen. */
export interface Shown {
  call: string;
  /** Only a fresh one may start playing by itself. */
  fresh: boolean;
  isApp?: true;
  /** An app of an earlier turn, which stays open so that the work in it is not lost. */
  isKept?: true;
}

export function toShown(call: string, displays: Display[], fresh: boolean): Shown {
  return { call, fresh, isApp: displays.some(({ operation }) => operation === 'show_app') || undefined };
}

/** The list with `next` as its last. If it `replaces` the others, only their apps stay. */
export function withShown(shown: Shown[], next: Shown, replaces: boolean): Shown[] {
  const others = shown.filter(({ call }) => call !== next.call);
  const kept = replaces
    ? others.flatMap((old): Shown | [] => (old.isApp ? { ...old, isKept: true } : []))
    : others;
  const all = [...kept, next];
  const closed = all.filter(({ isApp }) => isApp).slice(0, -MOST_APPS);
  return all.filter((each) => !closed.includes(each));
}
