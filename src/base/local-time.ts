import type { Ms } from './clock.ts';

/** Making a format takes far longer than using it. There are only some hundreds of zones. */
const formats = new Map<string | undefined, Intl.DateTimeFormat>();

export function isTimeZone(name: string): boolean {
  try {
    formatIn(name);
    return true;
  } catch {
    return false;
  }
}

/** Such as "Monday 4 January 2027 (2027-01-04), 16:46, Europe/London (GMT+00:00)". With no zone, this machine's. */
export function localTime(time: Ms, zone?: string): string {
  const format = formatIn(zone);
  const parts = Object.fromEntries(format.formatToParts(time).map(({ type, value }) => [type, value]));
  const { weekday, day = '', month = '', year, hour, minute, timeZoneName: offset } = parts;
  const date = `${weekday} ${Number(day)} ${MONTHS[Number(month) - 1]} ${year} (${year}-${month}-${day})`;
  return `${date}, ${hour}:${minute}, ${zone ?? format.resolvedOptions().timeZone} (${offset})`;
}

const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);

function formatIn(zone: string | undefined): Intl.DateTimeFormat {
  const key = zone?.toLowerCase();
  const format =
    formats.get(key) ??
    new Intl.DateTimeFormat('en-GB', {
      timeZone: zone,
      weekday: 'long',
      year: 'numeric',
      month: '2-digit',
      day: '2-digit',
      hour: '2-digit',
      minute: '2-digit',
      hourCycle: 'h23',
      timeZoneName: 'longOffset',
    });
  formats.set(key, format);
  return format;
}
