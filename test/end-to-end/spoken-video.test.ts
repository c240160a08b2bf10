import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { joinSamples } from '../../src/base/samples.ts';
import { MICROPHONE_RATE } from '../../src/protocol/audio.ts';
import { readWav, writeWav } from '../../src/speech/wav.ts';
import { fakeMicrophone, launchBrowser } from '../support/browser.ts';
import { runCli, startCli } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';
import { openPage } from '../web/open-page.ts';

const PATIENCE = { timeout: 180_000 };

async function recording(text: string) {
  const file = join(scratchFolder(), 'question.wav');
  await runCli(['speech', 'tts', '--voice', 'john', '--text', text, '--output', file]);
  const silence = new Int16Array(MICROPHONE_RATE * 2);
  writeFileSync(
    file,
    writeWav(joinSamples([silence, readWav(readFileSync(file)), silence]), MICROPHONE_RATE),
  );
  return file;
}

test('with no config, a spoken request plays the video and moves the mouth, all on the embedded models', {
  timeout: 600_000,
}, async () => {
  const wav = await recording('Can you show me a fun video?');
  const { url } = await startCli(['interactive', 'start', '--no-open', '--json', '--port', '0']).next(
    undefined,
    400_000,
  );
  const browser = await launchBrowser(fakeMicrophone(wav));
  onTestFinished(() => browser.close());
  const { page, button, voiced, sent } = await openPage(browser, url);

  await page.evaluate(() => {
    const mouth = document.querySelector('path[id$="mouth-interior"]') as SVGPathElement;
    const openings: number[] = ((window as any).openings = []);
    new MutationObserver(() => openings.push(mouth.getBBox().height)).observe(mouth, { attributes: true });
  });
  await button('Talk').click();
  await page.waitForFunction(() => (document.querySelector('video')?.currentTime ?? 0) > 0.5, null, PATIENCE);

  // The answer is the model's own reply, not an acknowledgement, and it is played to its last sample.
  await page.getByText('Listening', { exact: true }).waitFor(PATIENCE);
  const last = voiced.at(-1);
  expect(last.visemes.length).toBeGreaterThan(5);
  expect(sent).toContainEqual({
    type: 'played',
    reply: last.reply,
    samples: last.offset + last.samples.length,
  });
  const openings: number[] = await page.evaluate('openings');
  expect(Math.max(...openings) - Math.min(...openings)).toBeGreaterThan(15);

  const transcript = page.getByRole('log');
  expect(await transcript.innerText()).toMatch(/show me a fun video\W+.*get_video.*Maya\s+\w+/is);
});
