import { useState } from 'preact/hooks';
import { api, isStatus, path } from '../api.ts';
import { binder } from '../ui/fields.tsx';
import type { Agent, AgentSettings } from './settings.ts';

/** One key's new value, and the saved one that the operator saw when changing it. */
type Edits = Map<string, { from: unknown; to: unknown }>;

/** By agent. They outlive the editor, but are not stored, since they may hold keys. */
export const unsaved = new Map<string, Edits>();

const isSame = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

export type Draft = ReturnType<typeof useDraft>;

export interface Source {
  put(agent: Agent): void;
  reload(): void;
}

/** An agent with the edits that are not yet saved. `source` is given each newer revision. */
export function useDraft(saved: Agent, source: Source) {
  const [, redraw] = useState({});
  const address = path`/v1/agents/${saved.id}`;
  const pending = (): Edits => new Map(unsaved.get(saved.id));

  function keep(edits: Edits): void {
    for (const [key, { from, to }] of edits) if (isSame(from, to)) edits.delete(key);
    if (edits.size > 0) unsaved.set(saved.id, edits);
    else unsaved.delete(saved.id);
    redraw({});
  }

  function editsFor(change: AgentSettings): Edits {
    const seen = (key: string) => (pending().get(key) ?? { from: saved[key] }).from;
    return new Map(Object.entries(change).map(([key, to]) => [key, { from: seen(key), to }]));
  }

  /** From now on, the edits of these keys are edits of `agent`. */
  function rebase(agent: Agent, keys: Iterable<string>, edits = pending()): void {
    for (const key of keys) {
      const edit = edits.get(key);
      if (edit) edits.set(key, { ...edit, from: agent[key] });
    }
    source.put(agent);
    keep(edits);
  }

  /** Another's change to other keys is kept. One to the same keys is replaced only by a second save. */
  async function send(edits: Edits, onto: Agent): Promise<Agent> {
    const clashes = [...edits].flatMap(([key, { from }]) => (isSame(from, onto[key]) ? [] : key));
    if (clashes.length > 0) {
      rebase(onto, clashes);
      const keys = clashes.map((key) => `\`${key}\``).join(', ');
      throw new Error(`Somebody else has changed ${keys} meanwhile. Save again to replace their change.`);
    }
    const body = Object.fromEntries([...edits].map(([key, { to }]) => [key, to ?? null]));
    return api<Agent>(`PATCH ${address}`, { ...body, revision: onto.revision }).catch(async (error) => {
      const latest = isStatus(error, 409) ? await api<Agent>(`GET ${address}`) : onto;
      if (latest.revision === onto.revision) throw error;
      return send(edits, latest);
    });
  }

  /** Saves every edit. Given a change, it saves only that, and leaves the other keys' edits waiting. */
  async function save(change?: AgentSettings): Promise<void> {
    const before = pending();
    const edits = change ? editsFor(change) : before;
    if (edits.has('name') && !edits.get('name')?.to) throw new Error('The agent needs a name.');
    const agent = await send(edits, saved);
    // What was typed while it was being saved is still to be saved.
    const rest = [...pending()].filter(([key, edit]) => !edits.has(key) || edit !== before.get(key));
    rebase(agent, edits.keys(), new Map(rest));
  }

  const edit = (change: AgentSettings) => keep(new Map([...pending(), ...editsFor(change)]));
  const changes = Object.fromEntries([...pending()].map(([key, { to }]) => [key, to]));
  const values: AgentSettings = { ...saved, ...changes };
  return {
    saved,
    values,
    edit,
    save,
    reload: source.reload,
    bind: binder(values, edit),
    discard: () => keep(new Map()),
    isChanged: unsaved.has(saved.id),
    isFixed: saved.source === 'config',
  };
}
