import { useEffect, useState } from 'preact/hooks';
import type { DocumentView } from '../../../src/protocol/api/agents.ts';
import { DOCUMENT_MEGABYTES } from '../../../src/protocol/uploads.ts';
import { path, request } from '../api.ts';
import { base64Of } from '../files.ts';
import { moment, size, some } from '../format.ts';
import { useData } from '../load.ts';
import { type Closable, Confirm, Dialog, Opener } from '../ui/actions.tsx';
import { Card, Empty, Loaded, Notice } from '../ui/blocks.tsx';
import { FileField } from '../ui/fields.tsx';
import { Table } from '../ui/table.tsx';
import type { Draft } from './draft.ts';

export function Documents({ draft }: { draft: Draft }) {
  const address = path`/v1/agents/${draft.saved.id}/documents`;
  const documents = useData<DocumentView[]>(address);
  const changed = () => {
    documents.reload();
    draft.reload();
  };
  async function remove(id: string) {
    if (draft.saved.mode === 'doc_qa' && documents.value?.length === 1)
      throw new Error('This agent answers only from its documents. Add another first, or change its mode.');
    await request(`DELETE ${address}${path`/${id}`}`).then(changed);
  }

  return (
    <Card
      title="Documents"
      about="It looks up passages in these, and names its sources."
      flush
      actions={
        !draft.isFixed && (
          <Opener label="Add documents" icon="plus">
            {(close) => <Upload address={address} onAdded={changed} onClose={close} />}
          </Opener>
        )
      }
    >
      <Loaded from={documents}>
        {(rows) => (
          <Table
            rows={rows}
            keyOf={({ id }) => id}
            columns={[
              { title: 'Name', look: 'main', cell: ({ name }) => name },
              { title: 'Added', look: 'minor', cell: ({ created_at }) => moment(created_at) },
              { title: 'Size', look: 'end', cell: ({ bytes }) => size(bytes) },
              {
                title: 'Actions',
                look: 'act',
                cell: ({ id, name }) => (
                  <Confirm label="Delete" of={name} question={`Delete ${name}?`} onConfirm={() => remove(id)}>
                    The agent stops drawing on it at once.
                  </Confirm>
                ),
              },
            ]}
            empty={
              <Empty
                icon="document"
                title={draft.isFixed ? 'Its documents are in the config' : 'No documents yet'}
              >
                {draft.isFixed
                  ? 'Any that it names there are not listed here.'
                  : 'Add a guide, a price list or a FAQ.'}
              </Empty>
            }
          />
        )}
      </Loaded>
    </Card>
  );
}

function Upload({ address, onAdded, onClose }: Closable & { address: string; onAdded(): void }) {
  const [files, setFiles] = useState<File[]>([]);
  const [outcomes, setOutcomes] = useState(new Map<File, string | null>());
  const [cancelled] = useState(() => new AbortController());
  useEffect(() => () => cancelled.abort(), []);
  async function upload() {
    const { signal } = cancelled;
    // A second try leaves out those that were added.
    for (const file of files.filter((file) => outcomes.get(file) !== null)) {
      const error = await base64Of(file, DOCUMENT_MEGABYTES)
        .then((content) => request(`POST ${address}`, { name: file.name, content }, { signal }))
        .then(
          () => null,
          (error: Error) => error.message,
        );
      if (signal.aborted) break;
      setOutcomes(new Map(outcomes.set(file, error)));
    }
    onAdded();
    const left = files.filter((file) => outcomes.get(file) !== null).length;
    if (left > 0) throw new Error(`${some(left, 'file')} could not be added.`);
  }
  return (
    <Dialog title="Add documents" submit="Add" onSubmit={upload} onClose={onClose}>
      <FileField
        label="Files"
        hint={`PDF, Word, Markdown, text, CSV or HTML, up to ${DOCUMENT_MEGABYTES} MB each.`}
        accept=".pdf,.docx,.md,.markdown,.txt,.csv,.tsv,.html,.htm"
        multiple
        onChange={setFiles}
      />
      {files.map((file, index) => {
        const error = outcomes.get(file);
        if (error === undefined) return null;
        return (
          <Notice key={index} tone={error ? 'danger' : 'good'} text={`${file.name}: ${error ?? 'Added.'}`} />
        );
      })}
    </Dialog>
  );
}
