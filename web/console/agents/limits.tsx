import type { UsageView } from '../../../src/protocol/api/agents.ts';
import { api, path } from '../api.ts';
import { count } from '../format.ts';
import { useLoad } from '../load.ts';
import { Card, Loaded, Meter } from '../ui/blocks.tsx';
import { NumberField } from '../ui/fields.tsx';
import type { Draft } from './draft.ts';
import { type Amount, type Cap, pruned } from './settings.ts';

const AMOUNTS: [Amount, string][] = [
  ['sessions', 'Sessions'],
  ['minutes', 'Minutes'],
  ['turns', 'Turns'],
  ['tokens', 'Tokens'],
];
const CAPS: [Cap, string][] = [
  ['daily', 'All visitors'],
  ['daily_per_address', 'One address'],
];

export function Limits({ draft }: { draft: Draft }) {
  const { saved, values, edit, bind } = draft;
  const { limits } = values;
  const usage = useLoad(`${saved.revision}`, () =>
    api<UsageView>(`GET ${path`/v1/agents/${saved.id}/usage`}`),
  );

  const field = (inForce: UsageView, amount: Amount, [cap, label]: [Cap, string]) => (
    <NumberField
      key={cap}
      label={label}
      placeholder={saved.limits?.[cap]?.[amount] === undefined ? capped(inForce[cap][amount]) : 'Default'}
      value={limits?.[cap]?.[amount]}
      onChange={(typed) =>
        edit({
          limits: pruned({ ...limits, [cap]: pruned({ ...limits?.[cap], [amount]: ungrouped(typed) }) }),
        })
      }
    />
  );

  return (
    <fieldset class="stack" disabled={draft.isFixed}>
      <Card
        title="Daily caps"
        about="What visitors may spend in a UTC day. Empty is the default, and -1 is no cap."
        flush
      >
        <Loaded from={usage}>
          {(inForce) =>
            AMOUNTS.map(([amount, label]) => {
              const [spent, most] = [inForce.today[amount], inForce.daily[amount]];
              return (
                <fieldset key={amount} class="entry cap" aria-label={label}>
                  <div class="spent">
                    <strong>{label}</strong>
                    <Meter stage="model" share={most < 0 ? 0 : most === 0 ? 1 : spent / most} />
                    <p class="hint">
                      {most < 0 ? `${count(spent)} today` : `${count(spent)} of ${count(most)} today`}
                    </p>
                  </div>
                  {CAPS.map((cap) => field(inForce, amount, cap))}
                </fieldset>
              );
            })
          }
        </Loaded>
      </Card>
      <Card title="Silence">
        <NumberField
          label="Idle time-out, in minutes"
          placeholder="15"
          hint="A session ends after this long with nothing said. -1 is never."
          {...bind('idle_timeout')}
        />
      </Card>
    </fieldset>
  );
}

const capped = (most: number) => (most < 0 ? 'No cap' : count(most));

/** Nobody means a cap to three decimal places, so `1.000` and `1,000` are both a thousand. */
function ungrouped(typed: number | string | undefined) {
  return /^[1-9]\d*([.,'\s]\d{3})+$/.test(String(typed)) ? Number(String(typed).replace(/\D/g, '')) : typed;
}
