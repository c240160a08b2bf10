import { useState } from 'preact/hooks';
import { useWindowEvent } from '../../stage/hooks.ts';
import { path, request } from '../api.ts';
import { useFaces } from '../cast.ts';
import { dotted, when } from '../format.ts';
import { useAction, useData } from '../load.ts';
import { go } from '../route.ts';
import { Button, Confirm } from '../ui/actions.tsx';
import { Loaded, Notice, PageHead, Warnings } from '../ui/blocks.tsx';
import { FacePicture } from '../ui/face.tsx';
import { Behaviour } from './behaviour.tsx';
import { Documents } from './documents.tsx';
import { type Draft, type Source, unsaved, useDraft } from './draft.ts';
import { Limits } from './limits.tsx';
import { Look } from './look.tsx';
import type { Agent } from './settings.ts';
import { Share } from './share.tsx';
import { AgentTools } from './tools.tsx';
import { TryOut } from './try-out.tsx';

const TABS = [
  { key: 'behaviour', label: 'Behaviour', Panel: Behaviour },
  { key: 'look', label: 'Presenter', Panel: Look },
  { key: 'tools', label: 'Tools', Panel: AgentTools },
  { key: 'documents', label: 'Documents', Panel: Documents },
  { key: 'share', label: 'Share', Panel: Share },
  { key: 'limits', label: 'Limits', Panel: Limits },
] as const;

export function AgentPage({ id, tab }: { id: string; tab?: string }) {
  const agent = useData<Agent>(path`/v1/agents/${id}`);
  return (
    <>
      {!agent.value && <PageHead title="Agent" />}
      <Loaded from={agent}>{(saved) => <Editor saved={saved} tab={tab} source={agent} />}</Loaded>
    </>
  );
}

function Editor({ saved, tab, source }: { saved: Agent; tab?: string; source: Source }) {
  const { id, name, in_effect } = saved;
  const draft = useDraft(saved, source);
  const [isTrying, setTrying] = useState(false);
  const face = useFaces().value?.find((face) => face.id === in_effect?.avatar_id);
  const current = TABS.find(({ key }) => key === tab) ?? TABS[0];
  const origin = draft.isFixed
    ? "Read-only: change it in the server's config, and restart"
    : `Saved ${when(saved.updated_at)}`;

  async function remove() {
    await request(`DELETE ${path`/v1/agents/${id}`}`);
    unsaved.delete(id);
    go('#/agents');
  }

  return (
    <>
      <PageHead
        title={name}
        about={dotted(face?.name, in_effect?.llm_model, origin)}
        picture={<FacePicture face={face} />}
      >
        {!isTrying && (
          <Button label="Try it" icon="play" look="filled when-stacked" onClick={() => setTrying(true)} />
        )}
        <a class="button" href={path`#/conversations?agent=${id}`}>
          Conversations
        </a>
        {!draft.isFixed && (
          <Confirm label="Delete" look="refuse" question={`Delete ${name}?`} onConfirm={remove}>
            Its share links and documents go with it, and its live sessions end. Its past conversations are
            kept.
          </Confirm>
        )}
      </PageHead>
      <Notice tone="danger" text={saved.fault} />
      <Warnings of={saved.warnings} />
      <div class="editor">
        <div class="stack">
          <nav class="tabs" aria-label="Agent">
            {TABS.map(({ key, label }) => (
              <a
                key={key}
                href={path`#/agents/${id}/${key}`}
                aria-current={key === current.key ? 'page' : undefined}
              >
                {label}
              </a>
            ))}
          </nav>
          <current.Panel draft={draft} />
          <p class="unseen" role="status">
            {draft.isChanged ? 'There are edits to save' : 'Everything is saved'}
          </p>
          {draft.isChanged && <SaveBar draft={draft} />}
        </div>
        <TryOut draft={draft} face={face} isOn={isTrying} onToggle={setTrying} />
      </div>
    </>
  );
}

function SaveBar({ draft }: { draft: Draft }) {
  const action = useAction();
  const save = () => action.run(() => draft.save());
  useWindowEvent('keydown', (event) => {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    void save();
  });
  return (
    <div class="card save-bar">
      <Notice tone="danger" text={action.error} />
      <p>Unsaved edits</p>
      <Button label="Discard" look="quiet" onClick={draft.discard} />
      <Button label="Save" look="filled" isBusy={action.isBusy} onClick={save} />
    </div>
  );
}
