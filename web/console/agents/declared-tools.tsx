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

const KINDS = {
  webhooks: { name: 'webhook', title: 'Webhook tools', about: 'Each call is one HTTP POST.' },
  page_tools: { name: 'page', title: 'Page tools', about: "Your site's own script runs each call." },
};

/** The tools that the operator describes, since no server lists them. */
export function DeclaredTools({ draft, kind }: { draft: Draft; kind: keyof typeof KINDS }) {
  const { values, isFixed, edit, save } = draft;
  const { name, title, about } = KINDS[kind];
  const entries = values[kind] ?? [];
  if (isFixed && entries.length === 0) return null;
  return (
    <Card
      title={title}
      about={about}
      flush
      actions={
        !isFixed && (
          <Opener label={`Add a ${name} tool`} icon="plus">
            {(close) => (
              <ToolDialog
                kind={name}
                onSave={(entry) => save({ [kind]: [...entries, entry] })}
                onClose={close}
              />
            )}
          </Opener>
        )
      }
    >
      {entries.map((entry, index) => (
        <section key={entry.name} class="entry stack" aria-label={`${name}/${entry.name}`}>
          <div class="entry-head">
            <div>
              <div class="row wrap tight">
                <h3>{`${name}/${entry.name}`}</h3>
                {entry.disabled && <Tag>Disabled</Tag>}
              </div>
              {entry.url && <p class="hint text">{entry.url}</p>}
            </div>
            {!isFixed && (
              <>
                <Opener label="Edit" of={entry.name} look="quiet">
                  {(close) => (
                    <ToolDialog
                      kind={name}
                      entry={entry}
                      onSave={(next) => save({ [kind]: entries.with(index, next) })}
                      onClose={close}
                    />
                  )}
                </Opener>
                <Button
                  label="Remove"
                  of={entry.name}
                  look="quiet refuse"
                  onClick={() => edit({ [kind]: entries.toSpliced(index, 1) })}
                />
              </>
            )}
          </div>
          {entry.description && <p class="text">{entry.description}</p>}
          <ApprovalField
            isFixed={isFixed}
            entry={entry}
            onChange={(next) => edit({ [kind]: entries.with(index, next) })}
          />
        </section>
      ))}
    </Card>
  );
}

function ToolDialog({
  kind,
  entry,
  onSave,
  onClose,
}: Closable & { kind: string; entry?: Entry; onSave(entry: Entry): Promise<void> }) {
  const [values, bind] = useValues(entry ?? {});
  const isPosted = kind === 'webhook';
  const { value: parameters = [], onChange } = bind('parameters');
  return (
    <Dialog
      title={entry ? `Edit the ${kind} tool` : `Add a ${kind} tool`}
      submit="Save"
      onSubmit={() => onSave(values)}
      onClose={onClose}
    >
      <div class="pair">
        <TextField label="Name" required placeholder="book_room" {...bind('name')} />
        {isPosted && (
          <TextField
            label="URL"
            type="url"
            required
            placeholder="https://example.com/book"
            {...bind('url')}
          />
        )}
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
      {isPosted && <Credentials bind={bind} />}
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
