import { Button } from '../ui/actions.tsx';
import { Card } from '../ui/blocks.tsx';
import { Check, SelectField, TextField } from '../ui/fields.tsx';
import type { Draft } from './draft.ts';
import type { AnalysisField } from './settings.ts';

const TYPES = { boolean: 'Yes or no', string: 'Text', number: 'Number', integer: 'Whole number' };

export function Outcomes({ draft: { values, edit } }: { draft: Draft }) {
  const { analysis = false } = values;
  const { summary = true, fields = {} } = typeof analysis === 'boolean' ? { summary: analysis } : analysis;
  const list = Object.entries(fields);
  const set = (summary: boolean, entries: [string, AnalysisField][]) =>
    edit({
      analysis: summary || entries.length > 0 ? { summary, fields: Object.fromEntries(entries) } : undefined,
    });
  const isFree = (name: string) => !Object.hasOwn(fields, name);
  const newName = Array.from({ length: list.length + 1 }, (_, at) => `field_${at + 1}`).find(isFree) ?? '';
  return (
    <Card title="Outcomes and people">
      <Check checked={values.handover === true} onChange={(isOn) => edit({ handover: isOn || undefined })}>
        Let it ask for a person
      </Check>
      <Check checked={values.memory === true} onChange={(isOn) => edit({ memory: isOn || undefined })}>
        Remember signed-in visitors from one conversation to the next
      </Check>
      <Check checked={summary} onChange={(isOn) => set(isOn, list)}>
        Write a summary of each conversation
      </Check>
      {list.map(([name, field], at) => {
        const change = (to: string, next: AnalysisField) => set(summary, list.with(at, [to, next]));
        return (
          <fieldset key={at} class="sunken pair" aria-label={`Field ${at + 1}`}>
            <TextField label="Key" value={name} onChange={(to = '') => isFree(to) && change(to, field)} />
            <SelectField<string>
              label="Type"
              options={TYPES}
              value={field.type}
              onChange={(type) => change(name, { ...field, type })}
            />
            <TextField
              label="What it says"
              value={field.description}
              onChange={(description) => change(name, { ...field, description })}
            />
            <div class="row submit">
              <Button
                label="Remove"
                of={name}
                look="quiet refuse"
                onClick={() => set(summary, list.toSpliced(at, 1))}
              />
            </div>
          </fieldset>
        );
      })}
      <div>
        <Button
          label="Add a field to fill in"
          icon="plus"
          onClick={() => set(summary, [...list, [newName, { type: 'boolean' }]])}
        />
      </div>
    </Card>
  );
}
