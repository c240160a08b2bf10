// The pages and the MCP server both read this. A real shop would ask its database.
export const PRODUCTS = [
  {
    id: 'ridge-jacket',
    name: 'Ridge jacket',
    kind: 'jackets',
    price: 180,
    text: 'Waterproof to 20,000 mm, with taped seams.',
  },
  {
    id: 'fen-fleece',
    name: 'Fen fleece',
    kind: 'jackets',
    price: 70,
    text: 'Warm and light. It is not waterproof.',
  },
  {
    id: 'tarn-pack',
    name: 'Tarn pack',
    kind: 'bags',
    price: 95,
    text: 'Holds 28 litres, and has a rain cover.',
  },
];

export const pounds = (amount) => `£${amount}`;
