// An MCP server with three business sums. Each answer is a sentence, shown on screen and easy to say.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const { format } = new Intl.NumberFormat('en-US', { maximumFractionDigits: 2 });

/** @param {number} part @param {number} whole */
const percent = (part, whole) => `${format((100 * part) / whole)}%`;

/** @param {number} amount */
const profitOrLoss = (amount) => `${amount < 0 ? 'a loss' : 'a profit'} of ${format(Math.abs(amount))}`;

/** @param {string} message @returns {import('@modelcontextprotocol/server').CallToolResult} */
const show = (message) => ({
  content: [{ type: 'text', text: JSON.stringify({ operation: 'display_text', message }) }],
});

serveStdio(() => {
  const server = new McpServer({ name: 'calculator', version: '1.0.0' });
  const annotations = { readOnlyHint: true };

  // An error thrown in a tool becomes a failed result, and the presenter explains it.
  server.registerTool(
    'calculate_roi',
    {
      description: 'Calculate the return on an investment (ROI).',
      inputSchema: z.object({
        cost: z.number().describe('Amount invested'),
        revenue: z.number().describe('Total amount received back'),
      }),
      annotations,
    },
    ({ cost, revenue }) => {
      if (cost <= 0) throw new Error('The cost must be more than zero to work out a return.');
      const profit = revenue - cost;
      return show(
        `Investing ${format(cost)} and getting back ${format(revenue)} is a return of ${percent(profit, cost)}, ${profitOrLoss(profit)}.`,
      );
    },
  );

  server.registerTool(
    'calculate_margin',
    {
      description: 'Calculate the profit margin on a sale.',
      inputSchema: z.object({
        revenue: z.number().describe('Selling price or total sales'),
        cost: z.number().describe('What it cost to make or buy'),
      }),
      annotations,
    },
    ({ revenue, cost }) => {
      if (revenue <= 0) throw new Error('The revenue must be more than zero to work out a margin.');
      if (cost < 0) throw new Error('The cost cannot be negative.');
      const profit = revenue - cost;
      return show(
        `Revenue of ${format(revenue)} at a cost of ${format(cost)} is a margin of ${percent(profit, revenue)}, ${profitOrLoss(profit)}.`,
      );
    },
  );

  server.registerTool(
    'forecast_revenue',
    {
      description: 'Forecast future revenue from a growth rate.',
      inputSchema: z.object({
        revenue: z.number().describe('Revenue now'),
        growth_percent: z.number().describe('Growth each period, 5 means 5%'),
        periods: z.number().describe('How many months or years ahead'),
      }),
      annotations,
    },
    ({ revenue, growth_percent: growth, periods }) => {
      if (revenue < 0) throw new Error('The revenue cannot be negative.');
      if (growth < -100) throw new Error('Revenue cannot shrink by more than 100%.');
      if (periods <= 0) throw new Error('The number of periods must be more than zero.');
      const forecast = revenue * (1 + growth / 100) ** periods;
      if (!Number.isFinite(forecast)) throw new Error('That forecast is too large to work out.');
      const change = `${growth < 0 ? 'shrinking' : 'growing'} by ${format(Math.abs(growth))}%`;
      const span = `${format(periods)} ${periods === 1 ? 'period' : 'periods'}`;
      return show(`Revenue of ${format(revenue)}, ${change} for ${span}, reaches ${format(forecast)}.`);
    },
  );

  return server;
});
