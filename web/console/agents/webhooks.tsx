import { exactJson } from '../../stage/arguments.tsx';
import { Button, type Closable, Dialog, Opener } from '../ui/actions.tsx';
import { Card, Hint, Tag } from '../ui/blocks.tsx';
import { binder, Check, SelectField, TextField, useValues } from '../ui/fields.tsx';
import type { Draft } from './draft.ts';
import { ApprovalField } from './server.tsx';
import { Credentials } from './server-dialog.tsx';
import type { Entry, Parameter } from './settings.ts';

const TYPES = {
  string: 'Text',
  number: 'Number',
  integer: 'Whole number',
  boolean: 'Yes or no',
  array: 'List',
  object: 'Object',
};

export function Webhooks({ draft: { values, isFixed, edit, save } }: { draft: Draft }) {
  const entries = values.webhooks ?? [];
  if (isFixed && entries.length === 0) return null;
  return (
    <Card
      title="Webhook tools"
      about="Each call is one HTTP POST."
      flush
      actions={
        !isFixed && (
          <Opener label="Add a webhook tool" icon="plus">
            {(close) => (
              <WebhookDialog onSave={(entry) => save({ webhooks: [...entries, entry] })} onClose={close} />
            )}
          </Opener>
        )
      }
    >
      {entries.map((entry, index) => (
        <section key={entry.name} class="entry stack" aria-label={`webhook/${entry.name}`}>
          <div class="entry-head">
            <div>
              <div class="row wrap tight">
                <h3>webhook/{entry.name}</h3>
                {entry.disabled && <Tag>Disabled</Tag>}
              </div>
              <p class="hint text">{entry.url}</p>
            </div>
            {!isFixed && (
              <>
                <Opener label="Edit" of={entry.name} look="quiet">
                  {(close) => (
                    <WebhookDialog
                      entry={entry}
                      onSave={(next) => save({ webhooks: entries.with(index, next) })}
                      onClose={close}
                    />
                  )}
                </Opener>
                <Button
                  label="Remove"
                  of={entry.name}
                  look="quiet refuse"
                  onClick={() => edit({ webhooks: entries.toSpliced(index, 1) })}
                />
              </>
            )}
          </div>
          {entry.description && <p class="text">{entry.description}</p>}
          <ApprovalField
            isFixed={isFixed}
            entry={entry}
            onChange={(next) => edit({ webhooks: entries.with(index, next) })}
          />
        </section>
      ))}
    </Card>
  );
}

function WebhookDialog({
  entry,
  onSave,
  onClose,
}: Closable & { entry?: Entry; onSave(entry: Entry): Promise<void> }) {
  const [values, bind] = useValues(entry ?? {});
  const { value: parameters = [], onChange } = bind('parameters');
  return (
    <Dialog
      title={entry ? 'Edit the webhook tool' : 'Add a webhook tool'}
      submit="Save"
      onSubmit={() => onSave(values)}
      onClose={onClose}
    >
      <div class="pair">
        <TextField label="Name" required placeholder="book_room" {...bind('name')} />
        <TextField label="URL" type="url" required placeholder="https://example.com/book" {...bind('url')} />
      </div>
      <TextField label="Description" hint="The model chooses the tool by this." {...bind('description')} />
      {Array.isArray(parameters) ? (
        <Parameters list={parameters} onChange={onChange} />
      ) : (
        <div class="field">
          <Hint text="Its parameters are a JSON Schema, which is kept. The API can change it." />
          <pre class="text sunken">{exactJson(parameters)}</pre>
        </div>
      )}
      <Credentials bind={bind} />
    </Dialog>
  );
}

function Parameters({ list, onChange }: { list: Parameter[]; onChange(list: Parameter[]): void }) {
  return (
    <>
      {list.map((parameter, index) => {
        const edit = (change: Parameter) => onChange(list.with(index, { ...parameter, ...change }));
        const bind = binder(parameter, edit);
        const label = `Parameter ${index + 1}`;
        return (
          <fieldset key={index} class="sunken pair" aria-label={label}>
            <TextField label="Key" required {...bind('name')} />
            <SelectField label="Type" options={TYPES} {...bind('type')} value={parameter.type ?? 'string'} />
            <TextField label="What goes in it" {...bind('description')} />
            <div class="row submit">
              <Check
                checked={parameter.required !== false && !parameter.optional}
                onChange={(required) => edit({ required, optional: undefined })}
              >
                Required
              </Check>
              <Button
                label="Remove"
                of={label}
                look="quiet refuse"
                onClick={() => onChange(list.toSpliced(index, 1))}
              />
            </div>
          </fieldset>
        );
      })}
      <div>
        <Button label="Add a parameter" icon="plus" onClick={() => onChange([...list, {}])} />
      </div>
    </>
  );
}
