import { Card } from '../ui/blocks.tsx';
import { Check, PairsField, TextField } from '../ui/fields.tsx';
import type { Draft } from './draft.ts';

export function Visitors({ draft: { values, bind, edit } }: { draft: Draft }) {
  return (
    <Card title="Its visitors">
      <PairsField
        label="Variables"
        hint="One a line, with its default, such as `plan = free`. Write `{{plan}}` or `{{visitor.name}}` in the instruction or greeting."
        {...bind('variables')}
      />
      <TextField
        label="Time zone"
        placeholder="The visitor's own"
        hint="Such as `Europe/London`. It decides what “tomorrow” means."
        {...bind('time_zone')}
      />
      <TextField
        label="Terms"
        rows={3}
        hint="Markdown that a visitor accepts before anything is sent or stored."
        {...bind('terms')}
      />
      <Check checked={values.can_end === true} onChange={(isOn) => edit({ can_end: isOn || undefined })}>
        Let the presenter end the conversation when the visitor says goodbye
      </Check>
      <Check checked={values.kiosk === true} onChange={(isOn) => edit({ kiosk: isOn || undefined })}>
        It is a kiosk: erase each conversation when it ends
      </Check>
      <Check checked={values.page_say === true} onChange={(isOn) => edit({ page_say: isOn || undefined })}>
        Let the page, and so any visitor, have the presenter say any text
      </Check>
    </Card>
  );
}
