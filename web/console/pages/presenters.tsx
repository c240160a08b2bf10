import { useState } from 'preact/hooks';
import type { VoiceView } from '../../../src/protocol/api/presenters.ts';
import { MODEL_MEGABYTES, PHOTO_MEGABYTES } from '../../../src/protocol/uploads.ts';
import { api, path, request } from '../api.ts';
import { useFaces } from '../cast.ts';
import { base64Of } from '../files.ts';
import { useData } from '../load.ts';
import { type Closable, Confirm, Dialog, Opener } from '../ui/actions.tsx';
import { Card, Loaded, PageHead, Warnings } from '../ui/blocks.tsx';
import { FacePicture } from '../ui/face.tsx';
import { FileField, TextField } from '../ui/fields.tsx';
import { Listen } from '../ui/listen.tsx';
import { Table } from '../ui/table.tsx';

const KINDS = { illustrated: 'Built in', photo: 'From a photo', model: '3D model' };

export function Presenters() {
  const faces = useFaces();
  const [warnings, setWarnings] = useState<string[]>([]);
  const changed = (warnings: string[] = []) => {
    setWarnings(warnings);
    faces.reload();
  };
  const remove = (id: string) => request(`DELETE ${path`/v1/avatar/${id}`}`).then(() => changed());
  return (
    <>
      <PageHead title="Presenters" about="The faces and voices that any agent can have.">
        <Opener label="Add a face" icon="plus" look="filled">
          {(close) => <NewFace onAdded={changed} onClose={close} />}
        </Opener>
      </PageHead>
      <Warnings of={warnings} />
      <Loaded from={faces}>
        {(all) => (
          <ul class="tiles faces">
            {all.map((face) => (
              <li key={face.id} class="card padded">
                <FacePicture face={face} size="large" />
                <h2 class="clipped">{face.name}</h2>
                <p class="hint">
                  {KINDS[face.kind]} · <code>{face.id}</code>
                </p>
                {face.kind !== 'illustrated' && (
                  <Confirm
                    label="Delete"
                    of={face.name}
                    question={`Delete ${face.name}?`}
                    onConfirm={() => remove(face.id)}
                  >
                    Agents that have this face get the default one.
                  </Confirm>
                )}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <Voices />
    </>
  );
}

function NewFace({ onAdded, onClose }: Closable & { onAdded(warnings: string[]): void }) {
  const [name, setName] = useState<string>();
  const [[file], setFiles] = useState<File[]>([]);
  async function add() {
    if (!file) return;
    const { warnings } = await (/\.(glb|vrm)$/i.test(file.name)
      ? api<{ warnings: string[] }>('POST /v1/avatar/add_model', {
          name,
          model: await base64Of(file, MODEL_MEGABYTES),
        })
      : api<{ warnings: string[] }>('POST /v1/avatar/async_build', {
          name,
          image: await base64Of(file, PHOTO_MEGABYTES),
        }));
    onAdded(warnings);
  }
  return (
    <Dialog title="Add a face" submit="Add" onSubmit={add} onClose={onClose}>
      <TextField label="Name" hint="Visitors see it." required value={name} onChange={setName} />
      <FileField
        label="A photo, or a 3D model"
        hint="A photo of one face that looks at the camera, or a GLB or VRM file. Use a person's likeness only with their consent. The first photo takes longer, while the server fetches what it needs."
        accept="image/jpeg,image/png,image/webp,.glb,.vrm"
        onChange={setFiles}
      />
    </Dialog>
  );
}

function Voices() {
  const voices = useData<VoiceView[]>('/v1/voice/premade_profiles');
  return (
    <Card title="Voices" about="The server downloads each the first time that it speaks." flush>
      <Loaded from={voices}>
        {(rows) => (
          <Table
            rows={rows}
            keyOf={({ id }) => id}
            empty={null}
            columns={[
              {
                title: 'Voice',
                look: 'main',
                cell: ({ name, description }) => (
                  <>
                    {name}
                    <p class="hint">{description}</p>
                  </>
                ),
              },
              { title: 'Id', look: 'minor', cell: ({ id }) => <code>{id}</code> },
              { title: 'Licence', look: 'minor', cell: ({ licence }) => licence },
              {
                title: 'Actions',
                look: 'act',
                cell: ({ id, name }) => <Listen voice={id} name={name} look="quiet" />,
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
