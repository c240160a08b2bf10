// How long the page takes to open on a conversation that it must replay.
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../support/browser.ts';
import { testNode } from '../support/node.ts';

test.each([10, 10_000])('%i turns', async (turns) => {
  const { api, host, cluster } = await testNode();
  const { url, session } = (await api('POST /v1/interactive/start_session', {})).data;
  await cluster.live.get(session.session_id)!.conversation.release();
  await cluster.live.gone(session.session_id);
  const facts = Array.from({ length: turns }, (_, i) => [
    { type: 'user_said', text: `Question ${i + 1}?`, via: 'text' },
    {
      type: 'model_wrote',
      reply: i + 1,
      step: 0,
      part: { type: 'text', text: `Answer **${i + 1}**, at some length.` },
    },
    { type: 'reply_ended', reply: i + 1, outcome: 'complete' },
  ]).flat();
  const lease = await host.store.conversations.claim(session.session_id, 'visitor');
  await host.store.conversations.append(
    lease!,
    facts.map((fact, i) => ({ seq: i + 1, at: 0, version: 1, fact })),
  );

  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ reducedMotion: 'reduce' });
  page.setDefaultTimeout(100_000);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const pageMs = async () => {
    const { metrics } = await devtools.send('Performance.getMetrics');
    return 1000 * metrics.find(({ name }) => name === 'TaskDuration')!.value;
  };

  // The first opening also has the server read the conversation back into memory.
  for (const opening of ['cold', 'reload', 'reload', 'reload']) {
    const [start, serverStart] = [performance.now(), process.cpuUsage()];
    await (opening === 'cold' ? page.goto(url) : page.reload());
    await page.locator('.latest', { hasText: `${turns}` }).waitFor();
    const { user, system } = process.cpuUsage(serverStart);
    const times = [performance.now() - start, await pageMs(), (user + system) / 1000].map(Math.round);
    console.log(
      `${turns} turns, ${opening}: ${times[0]} ms; CPU ${times[1]} ms in the page, ${times[2]} ms in the server`,
    );
  }
  const drawn = await page.locator('.entry-user').count();
  expect(drawn).toBe(Math.min(turns, 30));
  if (turns === drawn) return;
  await page.getByRole('button', { name: 'Show earlier messages' }).click();
  await page.getByText(`Question ${turns - 100}?`).waitFor();
});
