export const count = (amount: number) => Math.round(amount).toLocaleString('en');

export const some = (amount: number, noun: string) => `${count(amount)} ${noun}${amount === 1 ? '' : 's'}`;

export const seconds = (ms: number) => `${(ms / 1000).toFixed(2)} s`;

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 10_000 ? seconds(ms) : roughly(ms);
}

export function roughly(ms: number): string {
  const whole = Math.round(ms / 1000);
  if (whole < 60) return `${whole} s`;
  const minutes = Math.floor(whole / 60);
  return minutes < 60
    ? `${minutes} min ${whole % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** As a stopwatch shows it. */
export function elapsed(ms: number): string {
  const whole = Math.max(0, Math.floor(ms / 1000));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}

export function moment(time: string): string {
  const date = new Date(time);
  const today = new Date();
  const clock = date.toLocaleTimeString(undefined, { timeStyle: 'short' });
  if (date.toDateString() === today.toDateString()) return `Today, ${clock}`;
  const year = date.getFullYear() === today.getFullYear() ? undefined : 'numeric';
  return `${date.toLocaleDateString(undefined, { day: 'numeric', month: 'short', year })}, ${clock}`;
}

/** The same, within a sentence. */
export const when = (time: string) => moment(time).replace('Today', 'today');

export function size(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** Joins the parts that there are. */
export const dotted = (...parts: (string | false | null | undefined)[]) => parts.filter(Boolean).join(' · ');
