import { expect, test } from 'vitest';
import { localTime } from '../../src/base/local-time.ts';
import { serveWebhook } from '../support/webhook.ts';
import { optionsFromEnvironment, printTurn, withConversation, withRuntime } from './typed-turns.ts';

const DAY = 86_400_000;
const inDays = (days: number) => /(\w+) .*\((.{10})\)/.exec(localTime(Date.now() + days * DAY))!.slice(1);

const BOOK = {
  name: 'book_table',
  description: 'Book a table at the restaurant.',
  parameters: {
    type: 'object',
    properties: { date: { type: 'string', description: 'As YYYY-MM-DD' }, guests: { type: 'integer' } },
    required: ['date', 'guests'],
  },
  headers: {},
  approval: 'never',
  timeout: 30,
  origin: 'operator',
};

test('the model knows what day it is', async () => {
  const { url } = await serveWebhook((response) => response.end('Booked.'));
  const cases = {
    'What day is it today?': inDays(0)[0],
    'Book a table for two tomorrow': inDays(1)[1],
    'Can I get a table for four tonight?': inDays(0)[1],
  };
  await withRuntime(optionsFromEnvironment(), 'You take bookings for a restaurant.', async (host, agent) => {
    for (const [say, wanted] of Object.entries(cases)) {
      await withConversation(host, { ...agent, webhooks: [{ ...BOOK, url } as any] }, async (type) => {
        const exchange = await type(say);
        printTurn('dates', exchange, 'done', []);
        expect.soft(JSON.stringify([exchange.reply, exchange.calls])).toContain(wanted);
      });
    }
  });
});
