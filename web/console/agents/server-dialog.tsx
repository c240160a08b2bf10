import { useState } from 'preact/hooks';
import type { DefinedServer } from '../../../src/protocol/api/agents.ts';
import { type Closable, Dialog } from '../ui/actions.tsx';
import { Hint } from '../ui/blocks.tsx';
import { PairsField, SecretField, SelectField, TextField, useValues } from '../ui/fields.tsx';
import type { Entry } from './settings.ts';

interface Props extends Closable {
  entry?: Entry;
  /** The operator's servers, which a new entry may name. */
  offered?: DefinedServer[];
  onSave(entry: Entry): Promise<void>;
}

export function ServerDialog({ entry, offered = [], onSave, onClose }: Props) {
  const [values, bind] = useValues(entry ?? {});
  const [defined, setDefined] = useState<string>();
  return (
    <Dialog
      title={entry ? 'Edit the server' : 'Add a server'}
      submit="Save and connect"
      onSubmit={() => onSave(defined ? { name: defined } : values)}
      onClose={onClose}
    >
      {offered.length > 0 && (
        <SelectField
          label="Server"
          placeholder="One at a URL"
          options={Object.fromEntries(offered.map(({ name }) => [name, `${name}, from the config`]))}
          value={defined}
          onChange={setDefined}
        />
      )}
      {defined ? (
        <Hint text="Its command, address and keys stay in the config. You can narrow its tools next." />
      ) : (
        <>
          <TextField label="URL" type="url" required placeholder="https://example.com/mcp" {...bind('url')} />
          <TextField
            label="Name"
            hint="Its tools appear as `NAME/tool`. Empty takes its own name."
            {...bind('name')}
          />
          <Credentials bind={bind} />
        </>
      )}
    </Dialog>
  );
}

export function Credentials({ bind }: { bind: ReturnType<typeof useValues<Entry>>[1] }) {
  return (
    <>
      <div class="pair">
        <SecretField label="Bearer token" {...bind('authToken')} />
        <SecretField label="X-API-KEY" {...bind('api_key')} />
      </div>
      <PairsField
        label="Other headers"
        separator=": "
        hint="One `Name: value` a line. `***` keeps a stored value, unless the URL changes. `{{secrets.token}}` is each visitor's own."
        {...bind('headers')}
      />
      <PairsField
        label="Fixed arguments"
        hint="One a line, such as `patient_id = {{visitor.id}}`. The model can neither see nor change them."
        {...bind('fixed_arguments')}
      />
    </>
  );
}
