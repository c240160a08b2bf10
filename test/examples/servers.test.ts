import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { packageFile } from '../../src/base/package.ts';

function useServer(name: string) {
  const client = new Client({ name: 'test', version: '1' });
  const args = [packageFile(`examples/servers/${name}/server.js`)];
  beforeAll(() => client.connect(new StdioClientTransport({ command: process.execPath, args })));
  afterAll(() => client.close());
  return async (tool: string, values = {}) => {
    const { content, isError }: any = await client.callTool({ name: tool, arguments: values });
    return isError ? { error: content[0].text } : JSON.parse(content[0].text);
  };
}

describe('video', () => {
  const call = useServer('video');

  test('returns a small VP9 clip inline', async () => {
    const { operation, title, video_url } = await call('get_video');
    const [header, data] = video_url.split(',');
    expect([operation, title, header]).toEqual([
      'show_video',
      'A whale plays ball',
      'data:video/webm;base64',
    ]);
    const clip = Buffer.from(data, 'base64');
    expect(clip.includes('V_VP9')).toBe(true);
    expect(clip.length).toBeLessThan(250_000);
  });
});

describe('calculator', () => {
  const call = useServer('calculator');

  test.each([
    ['calculate_roi', { cost: 2000, revenue: 2600 }, 'a return of 30%, a profit of 600.'],
    ['calculate_roi', { cost: 300, revenue: 200 }, 'a return of -33.33%, a loss of 100.'],
    ['calculate_margin', { revenue: 80, cost: 50 }, 'a margin of 37.5%, a profit of 30.'],
    ['forecast_revenue', { revenue: 10_000, growth_percent: 10, periods: 3 }, 'reaches 13,310.'],
    [
      'forecast_revenue',
      { revenue: 100, growth_percent: -5, periods: 1 },
      'shrinking by 5% for 1 period, reaches 95.',
    ],
  ])('%s of %j', async (tool, values, words) => {
    expect(await call(tool, values)).toEqual({
      operation: 'display_text',
      message: expect.stringContaining(words),
    });
  });

  test.each([
    ['calculate_roi', { cost: 0, revenue: 5 }, 'cost must be more than zero'],
    ['calculate_margin', { revenue: 0, cost: 5 }, 'revenue must be more than zero'],
    ['forecast_revenue', { revenue: 1, growth_percent: 100, periods: 5000 }, 'too large'],
  ])('%s of %j is an error', async (tool, values, words) => {
    expect(await call(tool, values)).toEqual({ error: expect.stringContaining(words) });
  });
});
