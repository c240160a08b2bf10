import { useState } from 'preact/hooks';
import type { AgentView } from '../../../src/protocol/api/agents.ts';
import type { AvatarView, VoiceView } from '../../../src/protocol/api/presenters.ts';
import { MODEL_MEGABYTES, PHOTO_MEGABYTES, VIDEO_MEGABYTES } from '../../../src/protocol/uploads.ts';
import { api, path, request } from '../api.ts';
import { base64Of } from '../files.ts';
import { useData, useRefresh } from '../load.ts';
import { go } from '../route.ts';
import { Button, type Closable, Confirm, Dialog, Opener } from '../ui/actions.tsx';
import { Card, Loaded, PageHead, Warnings } from '../ui/blocks.tsx';
import { FacePicture } from '../ui/face.tsx';
import { FileField, TextField } from '../ui/fields.tsx';
import { Listen } from '../ui/listen.tsx';
import { Table } from '../ui/table.tsx';
import { BUILD_REFRESH_MS, BuildProgress } from './filmed.tsx';

const KINDS = { illustrated: 'Built in', photo: 'From a photo', model: '3D model', video: 'Filmed' };

export function Presenters() {
  const faces = useData<AvatarView[]>('/v1/avatar/list?include=builds');
  useRefresh(faces, BUILD_REFRESH_MS, faces.value?.some(({ status }) => status === 'BUILDING') ?? false);
  const [warnings, setWarnings] = useState<string[]>([]);
  const changed = (warnings: string[] = []) => {
    setWarnings(warnings);
    faces.reload();
    agents.reload();
  };
  const agents = useData<AgentView[]>('/v1/agents');
  function usersOf(face: string) {
    const names = agents.value
      ?.filter(({ in_effect }) => in_effect?.avatar_id === face)
      .map(({ name }) => name);
    if (!names) return 'Agents that have this face get the default one.';
    return names.length > 0
      ? `These agents have it, and will get the default face: ${names.join(', ')}.`
      : 'No agent has it.';
  }
  const remove = (id: string) => request(`DELETE ${path`/v1/avatar/${id}`}`).then(() => changed());
  return (
    <>
      <PageHead title="Presenters" about="The faces and voices that any agent can have.">
        <Button label="Film a presenter" onClick={() => go('#/presenters/record')} />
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
                <FacePicture face={face.status === 'READY' ? face : undefined} size="large" />
                <h2 class="clipped">
                  {face.kind === 'video' ? (
                    <a href={path`#/presenters/faces/${face.id}`}>{face.name}</a>
                  ) : (
                    face.name
                  )}
                </h2>
                <p class="hint">
                  {face.error ? 'Not built' : KINDS[face.kind]} · <code>{face.id}</code>
                </p>
                {face.status === 'BUILDING' && <BuildProgress face={face} />}
                {face.kind !== 'illustrated' && (
                  <Confirm
                    label="Delete"
                    of={face.name}
                    question={`Delete ${face.name}?`}
                    onConfirm={() => remove(face.id)}
                  >
                    {usersOf(face.id)}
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
  const [consent, setConsent] = useState<string>();
  const isVideo = file !== undefined && /\.(mp4|m4v|mov|webm|mkv)$/i.test(file.name);
  async function add() {
    if (!file) return;
    if (isVideo) {
      const video = await base64Of(file, VIDEO_MEGABYTES);
      const { avatar_id } = await api<{ avatar_id: string }>('POST /v1/avatar/async_build_video', {
        name,
        video,
        consent,
      });
      return go(path`#/presenters/faces/${avatar_id}`);
    }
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
        label="A video, a photo or a 3D model"
        hint="A minute of one person talking to the camera, a photo of one face, or a GLB or VRM file. Use a person's likeness only with their consent. The first takes longer, while the server fetches what it needs."
        accept="image/jpeg,image/png,image/webp,.mp4,.m4v,.mov,.webm,.mkv,.glb,.vrm"
        onChange={setFiles}
      />
      {isVideo && (
        <TextField
          label="Consent"
          hint="Who agreed to this use of the video, and when. It is stored with the face."
          required
          value={consent}
          onChange={setConsent}
        />
      )}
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
