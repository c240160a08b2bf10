import { duration } from '../format.ts';
import { type Latency, type Span, STAGES } from './latency.ts';

const MOST_STEPS = 4;

const percent = (share: number) => `${100 * share}%`;

function Bar({ span: { stage, from, to }, scale }: { span: Span; scale: number }) {
  return (
    <i data-stage={stage} style={{ left: percent(from / scale), width: percent((to - from) / scale) }} />
  );
}

export function Legend() {
  return (
    <ul class="legend hint">
      {Object.entries(STAGES).map(([stage, label]) => (
        <li key={stage}>
          <i data-stage={stage} />
          {label}
        </li>
      ))}
    </ul>
  );
}

/** A turn's spans on one line. */
export function Strip({ spans, scale }: { spans: Span[]; scale: number }) {
  return (
    <span class="strip">
      {spans.map((span, index) => (
        <Bar key={index} span={span} scale={scale} />
      ))}
    </span>
  );
}

export function Waterfall({ latency: { spans, end } }: { latency: Latency }) {
  const step = roundUp(Math.max(end, MOST_STEPS) / MOST_STEPS);
  const steps = Math.max(1, Math.ceil(end / step));
  const ticks = Array.from({ length: steps + 1 }, (_, index) => index * step);
  return (
    <div class="waterfall">
      <div class="ticks" aria-hidden="true">
        {ticks.map((ms) => (
          <span key={ms} style={{ left: percent(ms / step / steps) }}>
            {step < 100 ? `${ms} ms` : `${ms / 1000} s`}
          </span>
        ))}
      </div>
      <ol>
        {spans.map((span, index) => (
          <li key={index}>
            <strong>{STAGES[span.stage]}</strong>
            <span class="clipped label" title={span.label}>
              {span.stage === 'tool' ? <code>{span.label}</code> : span.label}
            </span>
            <span class="track">
              <Bar span={span} scale={step * steps} />
            </span>
            <span class="figure">{duration(span.to - span.from)}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}

/** To 1, 2 or 5 times a power of ten. */
function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((factor) => factor * power >= value) ?? 10);
}
