import { expect, test } from 'vitest';
import { latencyOf, median, runTime } from '../../web/console/conversations/latency.ts';

const call = (tool: string, requested: number, started?: number, settled?: number, rest = {}): any => ({
  ...{ tool, requested, started, settled, questions: [] },
  ...rest,
});
const asking = (asked: number, closed?: number) => ({ questions: [{ kind: 'approval', asked, closed }] });

function measured(timings: object, ...calls: any[]) {
  const { spans, wait } = latencyOf({ timings, calls } as any);
  return { wait, spans: spans.map(({ stage, from, to }) => `${stage} ${from}-${to}`) };
}

test('a spoken turn is divided among hearing, the model, its tool and the voice', () => {
  const timings = { transcript: 240, commit: 245, token: 500, phrase: 1480, sound: 1660 };
  expect(measured(timings, call('tides', 590, 590, 1210))).toEqual({
    wait: 1660,
    spans: ['hearing 0-240', 'model 240-590', 'tool 590-1210', 'model 1210-1480', 'voice 1480-1660'],
  });
});

test('waiting for a person is left out, and questions that are open together count once', () => {
  const calls = [
    call('a', 300, 5300, 5500, asking(300, 5300)),
    call('b', 310, 8300, 8400, asking(310, 8300)),
  ];
  expect(measured({ phrase: 8600, sound: 8700 }, ...calls)).toEqual({
    wait: 700,
    spans: ['model 0-300', 'tool 300-300', 'tool 300-400', 'model 400-600', 'voice 600-700'],
  });
  expect(runTime(call('form', 0, 100, 9400, asking(200, 9200)))).toBe(300);
});

test('a reply that speaks before its call is timed to those first words', () => {
  expect(measured({ phrase: 200 }, call('slow', 260, 260, 4000))).toEqual({
    wait: 200,
    spans: ['model 0-200', 'model 200-260', 'tool 260-4000'],
  });
});

test("calls from the model's code, or from an app, add no time to the model", () => {
  const calls = [
    call('run_code', 100, 100, 900),
    call('inner', 400, 400, 800),
    call('click', 60_000, 60_000, 60_100, { from_app: true }),
  ];
  expect(measured({ phrase: 1000 }, ...calls).spans).toEqual([
    'model 0-100',
    'tool 100-900',
    'tool 400-800',
    'model 900-1000',
  ]);
});

test('a turn that is still waiting has no figure', () => {
  expect(measured({}, call('a', 300, undefined, undefined, asking(300)))).toEqual({ spans: ['model 0-300'] });
  expect([median([]), median([30, 100, 4])]).toEqual([undefined, 30]);
});
