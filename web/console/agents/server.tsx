import type { DefinedServer, ServerState } from '../../../src/protocol/api/agents.ts';
import { dotted, duration } from '../format.ts';
import { Button, Opener } from '../ui/actions.tsx';
import { Notice, Tag } from '../ui/blocks.tsx';
import { Check, SelectField } from '../ui/fields.tsx';
import { AllowList } from './allow-list.tsx';
import { ServerDialog } from './server-dialog.tsx';
import { APPROVALS, approvalOf, approvalsFor, type Entry, titleOf } from './settings.ts';

export interface Policy {
  entry: Entry;
  definition?: DefinedServer;
  isFixed: boolean;
  onChange(entry: Entry): void;
}

interface Props extends Policy {
  state?: ServerState;
  isChecking: boolean;
  onSave(entry: Entry): Promise<void>;
  onRemove(): void;
}

export function Server({ state, isChecking, onSave, onRemove, ...policy }: Props) {
  const { entry, isFixed } = policy;
  const title = entry.name ?? (state?.name || titleOf(entry));
  const facts = dotted(
    entry.url ?? "From the server's config",
    state?.transport,
    state?.revision && `MCP ${state.revision}`,
    state?.connect_ms !== undefined && `connected in ${duration(state.connect_ms)}`,
  );
  return (
    <section class="entry stack" aria-label={title}>
      <div class="entry-head">
        <div>
          <div class="row wrap tight">
            <h3>{title}</h3>
            {state?.needs_visitor && <Tag>For signed-in visitors</Tag>}
            {state && !state.needs_visitor && (
              <Tag tone={state.ok ? 'good' : 'danger'}>{state.ok ? 'Connected' : 'Not connected'}</Tag>
            )}
            {!state && <Tag>{entry.disabled ? 'Disabled' : isChecking ? 'Connecting' : 'Not checked'}</Tag>}
          </div>
          <p class="hint text">{facts}</p>
        </div>
        {!isFixed && entry.url && (
          <Opener label="Edit" of={title} look="quiet">
            {(close) => <ServerDialog entry={entry} onSave={onSave} onClose={close} />}
          </Opener>
        )}
        {!isFixed && <Button label="Remove" of={title} look="quiet refuse" onClick={onRemove} />}
      </div>
      {state?.needs_visitor ? (
        <p class="hint">{state.error}</p>
      ) : (
        <Notice tone="danger" text={state?.error} />
      )}
      <ApprovalField {...policy} />
      <AllowList {...policy} state={state} />
    </section>
  );
}

export function ApprovalField({ entry, definition, isFixed, onChange }: Policy) {
  const choices = approvalsFor(definition);
  return (
    <fieldset class="stack" disabled={isFixed}>
      <SelectField
        label="Before a call"
        hint={
          choices.includes('never')
            ? undefined
            : "An agent cannot ask less often than the server's config does."
        }
        options={Object.fromEntries(choices.map((choice) => [choice, APPROVALS[choice]]))}
        value={approvalOf(entry, definition)}
        onChange={(require_approval) => onChange({ ...entry, require_approval })}
      />
      {entry.url && (
        <Check
          checked={entry.show_data === true}
          onChange={(isOn) => onChange({ ...entry, show_data: isOn || undefined })}
        >
          Show visitors every field of its structured results
        </Check>
      )}
    </fieldset>
  );
}
