// How long the page takes to open on a conversation that it must replay, and to show its transcript.
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../support/browser.ts';
import { testNode } from '../support/node.ts';
import { newPage } from './open-page.ts';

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
  const { page, button } = await newPage(browser, { reducedMotion: 'reduce' });
  page.setDefaultTimeout(100_000);
  const start = performance.now();
  await page.goto(url);
  await page.getByText(`Answer ${turns},`).first().waitFor({ state: 'attached' });
  const opened = performance.now();
  await button('Transcript').click();
  const last = page.getByText(`Question ${turns}?`).last();
  await last.waitFor();
  console.log(
    `${turns} turns: open in ${Math.round(opened - start)} ms, transcript in ${Math.round(performance.now() - opened)} ms`,
  );
  expect(await last.isVisible()).toBe(true);
});
