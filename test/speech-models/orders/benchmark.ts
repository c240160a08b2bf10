// Reads a clone of Picovoice's speech-to-intent-benchmark (Apache-2.0): people's coffee orders, and a kitchen.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { readWav } from '../../../src/speech/wav.ts';
import type { Domain } from './domain.ts';

function inData(...path: string[]): string {
  const folder = process.env.ORDERS_DATA;
  if (!folder) throw new Error('Set ORDERS_DATA to a clone of Picovoice/speech-to-intent-benchmark.');
  return join(folder, 'data', ...path);
}

export const kitchenNoise = () => readWav(readFileSync(inData('noise', 'kitchen.wav')));

/** The orders whose file names begin with one of `prefixes`, taken from each in turn. */
export function coffee(prefixes: string): Domain {
  const labels: Record<string, { slots: Record<string, string> }> = JSON.parse(
    readFileSync(inData('label', 'label.json'), 'utf8'),
  );
  // Some values have a stray space.
  const slotsOf = (file: string) =>
    Object.entries(labels[file]!.slots).map(([field, value]) => [field, value.trim()] as const);
  const values = new Map<string, Set<string>>();
  for (const [field, value] of Object.keys(labels).flatMap(slotsOf))
    values.set(field, (values.get(field) ?? new Set<string>()).add(value));
  const shape = [...values].map(([field, known]) => {
    const choice = z.enum([...known].sort());
    return [field, field === 'coffeeDrink' ? choice : choice.optional()];
  });

  const files = readdirSync(inData('speech', 'clean'))
    .filter((file) => prefixes.includes(file[0]!) && file in labels)
    .sort((a, b) => a.slice(1).localeCompare(b.slice(1), 'en'));
  return {
    tool: {
      name: 'order_drink',
      description: 'Order a drink.',
      shape: Object.fromEntries(shape),
      result: 'The order has been placed.',
    },
    orders: files.map((file) => ({
      name: file.slice(0, 8),
      fields: Object.fromEntries(slotsOf(file)),
      sound: async () => readWav(readFileSync(inData('speech', 'clean', file))),
    })),
  };
}
