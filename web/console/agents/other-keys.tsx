import { useState } from 'preact/hooks';
import { exactJson } from '../../stage/arguments.tsx';
import { type Closable, Dialog, Opener } from '../ui/actions.tsx';
import { Card, Hint } from '../ui/blocks.tsx';
import { TextField } from '../ui/fields.tsx';
import type { Draft } from './draft.ts';
import type { AgentSettings } from './settings.ts';

const WITH_FIELDS: (keyof AgentSettings)[] = [
  ...(['name', 'instruction', 'greeting', 'suggestions', 'language', 'engine', 'mode'] as const),
  ...(['avatar_id', 'voice_profile_id', 'colours', 'llm_model', 'chat_model_settings'] as const),
  ...(['vocabulary', 'pronunciations', 'variables', 'time_zone', 'kiosk', 'page_say'] as const),
  ...(['theme', 'font', 'logo_url', 'title', 'terms', 'can_end', 'page_tools'] as const),
  ...(['handover', 'memory', 'analysis'] as const),
  ...(['idle_timeout', 'origins', 'limits', 'tools', 'webhooks'] as const),
];
const THE_APIS = [
  'id',
  'source',
  'revision',
  'runtime_kind',
  'created_at',
  'updated_at',
  'url',
  'in_effect',
  'fault',
  'warnings',
];
const KNOWN = new Set([...WITH_FIELDS, ...THE_APIS]);

/** The keys that have no field, as JSON. It is also where a misspelt one is removed. */
export function OtherKeys({ draft }: { draft: Draft }) {
  const others = Object.fromEntries(Object.entries(draft.saved).filter(([key]) => !KNOWN.has(key)));
  return (
    <Card
      title="Other keys"
      actions={
        <Opener label="Edit as JSON" look="quiet">
          {(close) => <JsonDialog others={others} save={draft.save} onClose={close} />}
        </Opener>
      }
    >
      {Object.keys(others).length > 0 ? (
        <pre class="text sunken">{exactJson(others)}</pre>
      ) : (
        <Hint text="Any other key of a profile, such as `fallback_llm_model` or `tts_model`." />
      )}
    </Card>
  );
}

function JsonDialog({ others, save, onClose }: Closable & { others: object; save: Draft['save'] }) {
  const [text, setText] = useState<string | undefined>(exactJson(others));
  function submit() {
    const typed: unknown = JSON.parse(text ?? '{}');
    if (!typed || typeof typed !== 'object' || Array.isArray(typed)) {
      throw new Error('Write an object, such as {"max_steps": 12}.');
    }
    const removed = Object.fromEntries(Object.keys(others).map((key) => [key, undefined]));
    return save({ ...removed, ...typed });
  }
  return (
    <Dialog title="Other keys" submit="Save" onSubmit={submit} onClose={onClose}>
      <TextField label="JSON" rows={5} hint="`***` keeps a stored secret." value={text} onChange={setText} />
    </Dialog>
  );
}
