import { expect, it } from 'vitest';
import { testServer } from '../support/host.ts';
import { sharedBrowser } from './support.ts';

const VISITS = 15;

const browser = sharedBrowser(['--autoplay-policy=no-user-gesture-required']);

it('times a new visitor from opening the link to the first sound of the greeting', {
  timeout: 300_000,
}, async () => {
  const { server, agent } = await testServer({ address: { maxVisitorsPerAddress: VISITS } });
  const link = await server.publish({ ...agent, greeting: 'Hello there.', origins: [server.url] });
  const times: number[] = [];
  while (times.length < VISITS) {
    const page = await browser().newPage();
    await page.addInitScript(`window.greeted = new Promise((resolve) => {
      const { start } = AudioBufferSourceNode.prototype;
      AudioBufferSourceNode.prototype.start = function (when, offset) {
        resolve(performance.now() + 1000 * (when - this.context.currentTime));
        start.call(this, when, offset);
      };
    })`);
    await page.goto(link);
    times.push(Math.round(await page.evaluate('greeted')));
    await page.context().close();
  }
  times.sort((a, b) => a - b);
  console.log(
    `Link to greeting: best ${times[0]} ms, median ${times[VISITS >> 1]} ms, worst ${times.at(-1)} ms`,
  );
  expect(server.sessions.list()).toHaveLength(VISITS + 1);
});
