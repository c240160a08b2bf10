import { table } from '../src/cli/output.ts';
import type { Measure } from './measures/index.ts';
import type { Figure, Goal, Result } from './measures/row.ts';

/** In percent. Silence would cut nobody off and cost nothing, so it must not meet a goal. */
const MOST_UNANSWERED = 10;

/** A line of the results. `compere` and `peer` are null where there is no figure. */
export interface Row {
  measure: string;
  unit: string;
  compere: number | null;
  peer: number | null;
  /** The most that Compere's figure may be, or with `atLeast` the least. */
  goal?: number;
  atLeast?: true;
  met?: boolean;
  /** Compere's first, then the judged peer's, then those that are only shown. */
  figures: Figure[];
  error?: string;
}

export function rowOf(measure: string, { unit, goal }: Measure, { compere, peer, others = [] }: Result): Row {
  const judgement = goal && judge(goal, compere, peer);
  const figures = [compere, ...(peer ? [peer] : []), ...others];
  return { measure, unit, compere: compere.value, peer: peer?.value ?? null, ...judgement, figures };
}

function judge(goal: Goal, { value, unanswered = 0 }: Figure, peer?: Figure): Partial<Row> {
  if ('least' in goal) return { goal: goal.least, atLeast: true, met: value >= goal.least };
  const most = 'most' in goal ? goal.most : goal.ratio * peer!.value;
  return { goal: most, met: unanswered <= MOST_UNANSWERED && value <= most };
}

export function asJson(value: unknown): string {
  return JSON.stringify(value, (_, part) => (typeof part === 'number' ? rounded(part) : part));
}

export function asText(rows: Row[]): string {
  const heading = ['MEASURE', 'UNIT', 'COMPERE (P95)', 'PEER (P95)', 'GOAL', 'RESULT', 'PEER'];
  const details = rows.flatMap(({ measure, figures }) =>
    figures.map((figure) => [
      measure,
      figure.side,
      cell(figure),
      `n=${figure.n}`,
      asJson(figure.details ?? {}),
    ]),
  );
  return `${table(details)}\n\n${table([heading, ...rows.map(summary)])}`;
}

function summary({ measure, unit, goal, atLeast, met, figures, error, ...row }: Row): string[] {
  const [compere, peer] = row.peer === null ? figures.slice(0, 1) : figures;
  const sign = atLeast ? '>=' : '<=';
  const judgement = goal === undefined ? ['', ''] : [`${sign} ${rounded(goal)}`, met ? 'met' : 'MISSED'];
  return [
    measure,
    unit,
    cell(compere),
    cell(peer),
    ...(error ? ['', 'FAILED'] : judgement),
    peer?.side ?? '',
  ];
}

function cell(figure: Figure | undefined): string {
  if (!figure) return '';
  const p95 = figure.p95 === undefined ? '' : ` (${rounded(figure.p95)})`;
  const unanswered = figure.unanswered ? `, ${Math.round(figure.unanswered)}% unanswered` : '';
  return rounded(figure.value) + p95 + unanswered;
}

function rounded(value: number): number {
  return Number(value.toFixed(Math.abs(value) < 20 ? 2 : 0));
}
