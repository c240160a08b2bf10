import type { Cap, Caps } from './agent.ts';
import type { Field } from './field.ts';
import { keys, nested } from './keys.ts';
import { numeric, THOUSANDS_POINT } from './values.ts';

/** An address may be a kiosk or a whole office, so its share is generous. */
const USUAL: Record<keyof Caps, Required<Cap>> = {
  agent: { sessions: 10_000, minutes: 3000, turns: 5000, tokens: 20_000_000 },
  address: { sessions: 1000, minutes: 300, turns: 500, tokens: 2_000_000 },
};

const amount = numeric(
  'a number with no mark for thousands, such as 1000, or -1 for no cap',
  (value) => value >= 0 || value === -1,
  THOUSANDS_POINT,
);

const Amounts = keys(
  {
    sessions: amount.describe('Conversations started.'),
    minutes: amount.describe('Minutes connected, from the first word or use of the microphone.'),
    turns: amount.describe('Things said or typed.'),
    tokens: amount.describe("The language model's input and output."),
  },
  { strict: true },
);

export const Limits = keys(
  {
    daily: nested(Amounts.schema.describe('For all visitors together. -1 is no cap.')),
    daily_per_address: nested(Amounts.schema.describe('For one client address. -1 is no cap.')),
  },
  { strict: true },
);

export function readCaps(field: Field): Caps {
  const { daily, daily_per_address } = Limits.read(field);
  return { agent: daily && readCap(daily), address: daily_per_address && readCap(daily_per_address) };
}

function readCap(field: Field): Cap {
  const { at: _, ...amounts } = Amounts.read(field);
  return Object.fromEntries(Object.entries(amounts).filter(([, value]) => value !== undefined));
}

export function capsInForce({ agent, address }: Caps = {}): typeof USUAL {
  return { agent: { ...USUAL.agent, ...agent }, address: { ...USUAL.address, ...address } };
}
