interface Props {
  title: string;
  total: number;
  href?: string;
  bars: { label: string; value: number }[];
  format(value: number): string;
}

/** One figure, and a bar for each day of it. */
export function Chart({ title, total, href, bars, format }: Props) {
  const highest = bars.reduce((best, bar) => (bar.value > best.value ? bar : best), { label: '', value: 0 });
  const peak = highest.value > 0 ? `Highest: ${format(highest.value)}, on ${highest.label}` : 'None';
  return (
    <section class="card chart" aria-label={title}>
      <h2 class="hint clipped">{href ? <a href={href}>{title}</a> : title}</h2>
      <p class="total">{format(total)}</p>
      <div class="bars" role="img" aria-label={peak}>
        {bars.map(({ label, value }) => (
          <span key={label} title={`${label}: ${format(value)}`}>
            <i data-stage="model" style={{ height: `${(100 * value) / (highest.value || 1)}%` }} />
          </span>
        ))}
      </div>
      <p class="row apart hint">
        <span>{bars[0]?.label}</span>
        <span>{bars.at(-1)?.label}</span>
      </p>
    </section>
  );
}
