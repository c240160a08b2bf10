import type { ShownTool, ShownTools } from './catalogue.ts';
import type { Quirks } from './types.ts';

/** Complaints about a setting that a reply can do without, and what to send instead. */
const CONCESSIONS: [RegExp, (quirks: Quirks) => Partial<Quirks> | undefined][] = [
  [/stream_options/, ({ asksForUsage }) => (asksForUsage ? { asksForUsage: false } : undefined)],
  [
    /think|reasoning|effort|chat_template_kwargs/i,
    ({ leastThinking }) => leastThinking && { leastThinking: undefined },
  ],
  [/cach(e|ing)/i, ({ cachePoint }) => cachePoint && { cachePoint: undefined }],
  [
    /use .max_completion_tokens/i,
    ({ capField }) => (capField === 'max_tokens' ? { capField: 'max_completion_tokens' } : undefined),
  ],
  // The model's own limit is below the cap, so that limit caps the reply.
  [
    /max(imum)?[_ ]?(output|completion)?[_ ]?tokens.{0,80}(too large|less than|at most|exceeds|above|maximum|range|>)|\d in the completion/i,
    ({ cap }) => (cap ? { cap: undefined } : undefined),
  ],
];

/** The settings to try after this refusal, if there are any. New models outrun every table of their quirks. */
export function concede(quirks: Quirks, complaint: string): Quirks | undefined {
  for (const [pattern, change] of CONCESSIONS) {
    const changed = pattern.test(complaint) && change(quirks);
    if (changed) return { ...quirks, ...changed };
  }
  return undefined;
}

/** Providers point to a tool whose definition they refuse by its place in the list, or by its name. */
export function refusedTool(tools: ShownTools, complaint: string): ShownTool | undefined {
  if (!/schema|parameters|description/i.test(complaint)) return undefined;
  const place = /function_?declarations\[(\d+)\]/i.exec(complaint) ?? /\btools[.[](\d+)/.exec(complaint);
  const name = /schema for (?:function|tool) \W{1,2}([\w-]+)/i.exec(complaint);
  return place ? [...tools.values()][Number(place[1])] : tools.get(name?.[1] ?? '');
}
