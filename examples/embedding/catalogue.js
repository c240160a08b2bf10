// An MCP server that shows the shop's products as cards.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { PRODUCTS, pounds } from './products.js';

const SHOP = process.env.SHOP_URL ?? 'http://localhost:8080';

serveStdio(() => {
  const server = new McpServer({ name: 'catalogue', version: '1.0.0' });

  server.registerTool(
    'find_products',
    {
      description: "Show the shop's products to the visitor.",
      inputSchema: z.object({ kind: z.enum(['jackets', 'bags']).optional() }),
      annotations: { readOnlyHint: true },
    },
    ({ kind }) => {
      const cards = PRODUCTS.filter((product) => !kind || product.kind === kind).map(
        ({ id, name, text, price }) => ({
          title: name,
          text,
          price: pounds(price),
          image_url: `${SHOP}/pictures/${id}.svg`,
          buttons: [
            { label: 'Add to basket', say: `Add the ${name} to my basket` },
            { label: 'Details', url: `${SHOP}/product.html?id=${id}` },
          ],
        }),
      );
      return { content: [{ type: 'text', text: JSON.stringify({ operation: 'show_cards', cards }) }] };
    },
  );

  return server;
});
