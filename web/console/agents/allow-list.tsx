import { useState } from 'preact/hooks';
import type { ServerState } from '../../../src/protocol/api/agents.ts';
import { some } from '../format.ts';
import { Button } from '../ui/actions.tsx';
import { Hint, Tag } from '../ui/blocks.tsx';
import { Check, TextField } from '../ui/fields.tsx';
import type { Policy } from './server.tsx';
import { allowListOf } from './settings.ts';

/** Past this many, tools are found by a filter. */
const FEW_TOOLS = 12;
const MOST_SHOWN = 100;

export function AllowList({ entry, definition, state, isFixed, onChange }: Policy & { state?: ServerState }) {
  const [filter, setFilter] = useState<string>();
  const allowed = allowListOf(entry, definition);
  const offered = (state?.tools ?? []).filter(
    ({ name }) => definition?.allowed_tools?.includes(name) ?? true,
  );
  const names = new Set(offered.map(({ name }) => name));
  const description = state?.ok ? 'The server does not offer this tool.' : '';
  const absent = (allowed ?? []).filter((name) => !names.has(name));
  const tools = [...offered, ...absent.map((name) => ({ name, description, read_only: false }))];
  if (tools.length === 0) return state?.ok ? <Hint text="It offers no tools." /> : null;

  const ticked = new Set(allowed ?? names);
  const matching = tools.filter((tool) =>
    `${tool.name} ${tool.description}`.toLowerCase().includes(filter?.toLowerCase() ?? ''),
  );
  const tick = (changed: { name: string }[], isOn: boolean) => {
    for (const { name } of changed) isOn ? ticked.add(name) : ticked.delete(name);
    onChange({ ...entry, allowed_tools: [...ticked] });
  };

  return (
    <div class="allow-list">
      <div class="entry-head">
        <div>
          <strong>Allowed tools</strong>
          <p class="hint">
            {allowed ? `${ticked.size} of ${some(tools.length, 'tool')}` : 'All, and any that it adds later'}
          </p>
        </div>
        {!isFixed && (
          <>
            <Button label="Tick all" look="quiet" onClick={() => tick(matching, true)} />
            <Button label="Tick none" look="quiet" onClick={() => tick(matching, false)} />
          </>
        )}
      </div>
      {tools.length > FEW_TOOLS && (
        <TextField label="Find a tool" placeholder="Find a tool" bare value={filter} onChange={setFilter} />
      )}
      <div class="ticked">
        {matching.slice(0, MOST_SHOWN).map((tool) => (
          <Check
            key={tool.name}
            checked={ticked.has(tool.name)}
            disabled={isFixed}
            onChange={(isOn) => tick([tool], isOn)}
          >
            <code>{tool.name}</code> {tool.read_only && <Tag>Says it only reads</Tag>}
            <span class="hint excerpt" title={tool.description}>
              {tool.description}
            </span>
          </Check>
        ))}
      </div>
      {matching.length === 0 && <Hint text="No tool matches." />}
      {matching.length > MOST_SHOWN && (
        <Hint text={`The first ${MOST_SHOWN} of ${some(matching.length, 'tool')}.`} />
      )}
      {allowed && !isFixed && !definition?.allowed_tools && (
        <Button
          label="Drop the list, and allow any tool"
          look="quiet"
          onClick={() => onChange({ ...entry, allowed_tools: undefined })}
        />
      )}
    </div>
  );
}
