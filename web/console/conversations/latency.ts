import type { TimedCall, Turn } from '../../../src/protocol/api/conversations.ts';

export const STAGES = { hearing: 'Hearing', model: 'Model', tool: 'Tool', voice: 'Voice' } as const;

/** A bar of the waterfall, in ms from the end of the person's turn. */
export interface Span {
  stage: keyof typeof STAGES;
  label: string;
  from: number;
  to: number;
}

export interface Latency {
  spans: Span[];
  /** Where the last span ends. */
  end: number;
  /** Until the first audio, or the first caption of a reply that was not voiced. */
  wait?: number;
}

/** A shorter wait for the turn to end is only bookkeeping. */
const NOTICEABLE = 20;

/** Where a turn's time went, on a clock that stops while a question waits for a person. */
export function latencyOf({ timings, calls: all }: Turn): Latency {
  // An app may call its tools at any time, and no reply waits for them.
  const calls = all.filter((call) => !call.from_app);
  const { transcript, commit = 0, phrase, sound } = timings;
  const spans: Span[] = [];

  if (transcript !== undefined) {
    spans.push({ stage: 'hearing', label: 'end of speech to text', from: 0, to: transcript });
    if (commit - transcript > NOTICEABLE) {
      spans.push({ stage: 'hearing', label: 'sure the turn is over', from: transcript, to: commit });
    }
  }
  spans.push(...modelSpans(calls, transcript ?? 0, phrase));
  for (const { tool, started, settled } of calls) {
    if (started !== undefined && settled !== undefined) {
      spans.push({ stage: 'tool', label: tool, from: started, to: settled });
    }
  }
  if (phrase !== undefined && sound !== undefined) {
    spans.push({ stage: 'voice', label: 'first audio', from: phrase, to: sound });
  }

  const net = withoutWaits(calls);
  const bars = spans.map((span) => ({
    ...span,
    from: net(span.from),
    to: net(Math.max(span.from, span.to)),
  }));
  const first = sound ?? phrase;
  return {
    spans: bars.sort((one, other) => one.from - other.from),
    end: Math.max(0, ...bars.map(({ to }) => to)),
    wait: first === undefined ? undefined : net(first),
  };
}

/** The log has only what the model produced. It was at work since its last output, or since the last result. */
function modelSpans(calls: TimedCall[], start: number, phrase: number | undefined): Span[] {
  const outputs = calls.map(({ requested }) => ({ at: requested, label: 'chooses a tool' }));
  if (phrase !== undefined) outputs.push({ at: phrase, label: 'first sentence' });
  const spans: Span[] = [];
  for (const { at, label } of outputs.sort((one, other) => one.at - other.at)) {
    const earlier = calls.filter(({ requested }) => requested < at);
    // A call that is made while another runs is of the same round, or comes from the model's code.
    if (earlier.some(({ settled = Infinity }) => settled > at) || spans.at(-1)?.to === at) continue;
    const from = Math.max(spans.at(-1)?.to ?? start, ...earlier.map(({ settled = 0 }) => settled));
    spans.push({ stage: 'model', label, from, to: at });
  }
  return spans;
}

/** Takes a time to that clock. Questions that are open together count once. */
function withoutWaits(calls: TimedCall[]): (time: number) => number {
  const waits = calls
    .flatMap(({ questions, settled = Infinity }) =>
      questions.map(({ asked, closed = settled }) => ({ asked, closed })),
    )
    .sort((one, other) => one.asked - other.asked);
  return (time) => {
    let counted = 0;
    let waited = 0;
    for (const { asked, closed } of waits) {
      const until = Math.min(closed, time);
      waited += Math.max(0, until - Math.max(asked, counted));
      counted = Math.max(counted, until);
    }
    // A transcript may be ready before the person has quite stopped.
    return Math.max(0, time - waited);
  };
}

/** How long a call ran, less its own questions. Undefined if it never ran, or still does. */
export function runTime(call: TimedCall): number | undefined {
  if (call.started === undefined || call.settled === undefined) return undefined;
  const net = withoutWaits([call]);
  return net(call.settled) - net(call.started);
}

/** Of an even number, the lower of the middle two, as the API's figures have it. */
export function median(values: number[]): number | undefined {
  return values.toSorted((one, other) => one - other)[Math.floor((values.length - 1) / 2)];
}
