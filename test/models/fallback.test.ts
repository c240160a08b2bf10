import { expect, it, vi } from 'vitest';
import { sleep } from '../../src/base/clock.ts';
import { CompereError } from '../../src/base/errors.ts';
import { collect } from '../../src/base/flow.ts';
import { withFallback } from '../../src/providers/models/fallback.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { answered, CHOICES, chatReply, chunk, open, refusal, sse, textOf, tool, user } from './support.ts';

const PROMPT = { system: '', messages: [user('Hello')], tools: [tool('a')], toolChoice: 'auto' };
const never = new AbortController().signal;
const down = new CompereError('failed', 'It is down.');

/** Two models that each follow their `script`: an event is sent, an error thrown, and a number waited. */
function pair() {
  const clock = new FakeClock();
  const warnings = [];
  const scripted = (name, resultBudget) => ({
    name,
    resultBudget,
    script: [{ type: 'text', text: name }] as any[],
    asked: 0,
    preload: vi.fn(),
    async *generate(_, signal) {
      this.asked++;
      for (const step of this.script) {
        if (step instanceof Error) throw step;
        if (typeof step === 'number') await sleep(clock, step, signal);
        else yield step;
      }
    },
  });
  const [primary, fallback] = [scripted('primary', 900), scripted('fallback', 500)];
  const model = withFallback(primary, fallback, { clock, warn: (message) => warnings.push(message) });
  const ask = async (signal = never) => textOf(await collect(model.generate(PROMPT, signal)));
  return { clock, warnings, primary, fallback, model, ask };
}

it('leaves the fallback alone while the primary works, however slowly it goes on', async () => {
  const { ask, clock, primary, fallback, model } = pair();
  primary.script = [4999, { type: 'calling', tool: 'a' }, 15_000, { type: 'text', text: 'Done.' }];
  const answer = ask();
  await clock.advance(20_000);
  expect(await answer).toBe('Done.');
  expect([fallback.asked, clock.pending, model.name, model.resultBudget]).toEqual([0, 0, 'primary', 500]);
});

it('gives up on a primary that stalls, and stops it', async () => {
  const { ask, clock, primary, warnings } = pair();
  primary.script = [60_000];
  const answers = Promise.all([ask(), ask()]);
  await clock.advance(5000);
  expect(await answers).toEqual(['fallback', 'fallback']);
  expect(warnings).toEqual(['primary said nothing for 5 seconds. fallback answers instead, for now.']);
  expect(clock.pending).toBe(0);
});

it('rests a failed primary, for longer each time, until it has answered', async () => {
  const { ask, clock, primary, fallback, model } = pair();
  const working = primary.script;
  const expectRest = async (rest) => {
    primary.script = [down];
    const asked = primary.asked + 1;
    expect(await ask()).toBe('fallback');
    await clock.advance(rest - 1);
    expect([await ask(), primary.asked]).toEqual(['fallback', asked]);
    await model.preload(PROMPT, never);
    await clock.advance(1);
  };
  for (const seconds of [30, 60, 120, 240, 300, 300]) await expectRest(seconds * 1000);
  expect([primary.preload.mock.calls.length, fallback.preload.mock.calls.length]).toEqual([0, 6]);
  primary.script = working;
  expect(await ask()).toBe('primary');
  await expectRest(30_000);
  primary.script = working;
  expect(await ask()).toBe('primary');
});

it('calls the primary back from its rest when the fallback fails', async () => {
  const { ask, primary, fallback } = pair();
  const working = primary.script;
  primary.script = [down];
  await ask();
  [primary.script, fallback.script] = [working, [down]];
  expect([await ask(), await ask(), fallback.asked]).toEqual(['primary', 'primary', 2]);
});

it('fails when both do', async () => {
  const { ask, primary, fallback, clock } = pair();
  primary.script = fallback.script = [down];
  await expect(ask()).rejects.toBe(down);
  expect([primary.asked, fallback.asked, clock.pending]).toEqual([1, 1, 0]);
});

it('never starts again once output has begun', async () => {
  const { ask, primary, fallback } = pair();
  primary.script.push(down);
  await expect(ask()).rejects.toBe(down);
  expect(fallback.asked).toBe(0);
});

it('does not count an interruption as a failure', async () => {
  const { ask, primary, fallback, clock, warnings } = pair();
  primary.script = [1000];
  const controller = new AbortController();
  const answer = ask(controller.signal);
  controller.abort('interrupted');
  await expect(answer).rejects.toBe('interrupted');
  expect([fallback.asked, clock.pending, warnings]).toEqual([0, 0, []]);
});

it('gives opaque fields back to the model that made them, and to no other of its kind', async () => {
  const call = { id: 'x', function: { name: 'a', arguments: '{"n":1}' }, extra_content: { seal: 'signed' } };
  const reasoned = [chunk({ reasoning_content: 'Musing' }), chunk({ tool_calls: [call] }, 'tool_calls')];
  const primary = await open(CHOICES.compatible, (_, n) => (n === 1 ? sse(reasoned) : refusal(401, 'No')));
  const fallback = await open(CHOICES.ollama, () => chatReply());
  const model = withFallback(primary.model, fallback.model, { clock: new FakeClock(), warn() {} });
  const messages = [user('Go'), ...answered(await collect(model.generate(PROMPT, never)))];
  expect(textOf(await collect(model.generate({ ...PROMPT, messages }, never)))).toBe('Hi.');
  expect(primary.requests[1].init.body).toMatch(/Musing.*signed/);
  expect(primary.requests[1].init.body).not.toContain('madeBy');
  expect(fallback.requests[0].init.body).toContain('"tool_call_id":"x"');
  expect(fallback.requests[0].init.body).not.toMatch(/Musing|signed|madeBy/);
});
