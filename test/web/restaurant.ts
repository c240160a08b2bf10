import { testServer } from '../support/host.ts';
import { stdioMock } from '../support/mcp.ts';
import { call, scriptedModel } from '../support/scripted.ts';

/** Phones, one on its side, the bubble, a small laptop, and the console's pane on that laptop. */
export const SIZES = [
  { width: 390, height: 664 },
  { width: 360, height: 560 },
  { width: 844, height: 390 },
  { width: 400, height: 680 },
  { width: 1366, height: 650 },
  { width: 398, height: 420 },
];

export const CALM = { viewport: SIZES[0], reducedMotion: 'reduce' } as const;

const tool = (name: string) => ({ name, description: 'For guests.', inputSchema: { type: 'object' } });

/** A visitor's conversation with a real MCP server. `book_table` needs approval, and the others do not. */
export async function restaurant(rounds: any[], options: any = {}) {
  const model = scriptedModel(rounds);
  const server = (name: string, tools: string[], policy: object) => ({
    ...stdioMock({ tools: tools.map(tool) }).entry,
    name,
    ...policy,
  });
  const servers = [
    server('desk', ['book_table', 'fail'], { approval: 'sometimes' }),
    server('shop', ['raw', 'ask', 'fail', 'hang'], { approval: 'never', showData: true }),
  ];
  const served = await testServer({
    model,
    role: 'visitor',
    ...options,
    agent: { servers, ...options.agent },
  });
  await served.conversation.ready();
  const results = () => model.prompts.at(-1).messages.flatMap((message: any) => message.results ?? []);
  return { ...served, model, results };
}

export const showing = (value: unknown) =>
  call('shop/raw', { result: { content: [{ type: 'text', text: JSON.stringify(value) }] } });

export const BOOKING = call('desk/book_table', {
  date: 'Saturday 9 May, 19:30',
  guests: 4,
  name: 'Sam Okonjo',
});

export const FORM = call('shop/ask', {
  message: 'A few details, please.',
  schema: {
    type: 'object',
    required: ['name', 'guests'],
    properties: {
      name: { type: 'string', title: 'Name' },
      guests: { type: 'integer', title: 'Party size', minimum: 1, maximum: 8 },
      note: { type: 'string', title: 'Note', default: 'By the window', maxLength: 40 },
      tip: { type: 'number', title: 'Tip', default: 5 },
      extras: {
        type: 'array',
        title: 'Extras',
        items: { enum: ['Cake', 'Champagne'] },
        default: ['Champagne'],
      },
      news: { type: 'boolean', title: 'Send me news', default: true },
    },
  },
});

const picture = (colour: string) =>
  `data:image/svg+xml;base64,${btoa(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 3"><path d="M0 0h4v3H0z" fill="${colour}"/><circle cx="2" cy="1.5" r="1" fill="#fff8"/></svg>`)}`;

export const CARDS = showing({
  operation: 'show_cards',
  cards: [
    ['Tasting menu', 'Seven courses', '£65', '#b5651d'],
    ['Sunday roast', 'With all the trimmings', '£24', '#55786a'],
    ['Afternoon tea', 'From two until five', '£19', '#a4687c'],
  ].map(([title, text, price, colour], index) => ({
    ...{ title, text, price, sku: `M${index}` },
    image_url: picture(colour!),
    buttons: [
      { label: 'Choose', say: `I would like the ${title}` },
      { label: 'Details', url: `https://example.com/menu/${index}` },
    ],
  })),
});
