import { useState } from 'preact/hooks';
import { api, path } from '../api.ts';
import { useAction } from '../load.ts';
import { Button } from '../ui/actions.tsx';
import { Notice } from '../ui/blocks.tsx';
import type { Draft } from './draft.ts';

export function ModelCheck({ draft: { saved, isChanged } }: { draft: Draft }) {
  const action = useAction();
  const [answered, setAnswered] = useState<string>();
  async function check() {
    setAnswered(undefined);
    if (isChanged) throw new Error('Save your edits first.');
    setAnswered((await api<{ model: string }>(`POST ${path`/v1/agents/${saved.id}/test_model`}`)).model);
  }
  return (
    <>
      <div>
        <Button label="Test the model" isBusy={action.isBusy} onClick={() => action.run(check)} />
      </div>
      <Notice tone="danger" text={action.error} />
      <Notice tone="good" text={answered && !isChanged ? `${answered} answers.` : undefined} />
    </>
  );
}
