import { useState } from 'preact/hooks';
import type { AvatarView, VoiceView } from '../../../src/protocol/api/presenters.ts';
import { isStatus, path, request } from '../api.ts';
import { download, useObjectUrl } from '../files.ts';
import { useData, useRefresh } from '../load.ts';
import { go } from '../route.ts';
import { Action, Button, Form } from '../ui/actions.tsx';
import { Card, Loaded, Notice, PageHead, Warnings } from '../ui/blocks.tsx';
import { FacePicture } from '../ui/face.tsx';
import { SelectField, TextField } from '../ui/fields.tsx';

export const BUILD_REFRESH_MS = 1000;
const SAMPLE = 'Hello, and welcome. What can I help you with today?';

/** A filmed presenter: its build while that lasts, and then what it looks like. */
export function FilmedPresenter({ id }: { id: string }) {
  const presenter = useData<AvatarView>(path`/v1/avatar/${id}`);
  useRefresh(presenter, BUILD_REFRESH_MS, presenter.value?.status === 'BUILDING');
  return (
    <Loaded from={presenter}>
      {(face) => (
        <>
          <PageHead
            title={face.name}
            about="A filmed presenter. Visitors always see it marked as AI."
            picture={face.status === 'READY' && <FacePicture face={face} />}
          />
          {face.status === 'BUILDING' && (
            <Card
              title="Building"
              about="It takes up to three times as long as the video. You can leave this page."
            >
              <BuildProgress face={face} />
            </Card>
          )}
          <Notice tone="danger" text={face.error}>
            <Button label="Record again" look="quiet" onClick={() => go('#/presenters/record')} />
          </Notice>
          <Warnings of={face.warnings ?? []} />
          {face.status === 'READY' && <Preview face={face} />}
          {face.consent && <ConsentRecord id={id} {...face.consent} />}
        </>
      )}
    </Loaded>
  );
}

export function BuildProgress({ face }: { face: AvatarView }) {
  return <progress class="build" aria-label={`Building ${face.name}`} value={face.progress ?? 0} />;
}

function Preview({ face }: { face: AvatarView }) {
  const voices = useData<VoiceView[]>('/v1/voice/premade_profiles');
  const [text, setText] = useState<string | undefined>(SAMPLE);
  const [voice, setVoice] = useState<string>();
  const [video, setVideo] = useState<Blob>();
  const url = useObjectUrl(video);
  async function render() {
    const response = await request(`POST ${path`/v1/avatar/${face.id}/render`}`, {
      text,
      voice_profile_id: voice,
    });
    setVideo(await response.blob());
  }
  const options = Object.fromEntries(voices.value?.map(({ id, name }) => [id, name]) ?? []);
  return (
    <Card title="Preview">
      {/* biome-ignore lint/a11y/useMediaCaption: its words are in the field below */}
      {url && <video class="footage" src={url} controls autoPlay playsInline />}
      <Form submit="Say it" onSubmit={render}>
        <TextField label="Text" rows={2} required value={text} onChange={setText} />
        <SelectField
          label="Voice"
          placeholder="The usual one"
          options={options}
          value={voice}
          onChange={setVoice}
        />
      </Form>
    </Card>
  );
}

function ConsentRecord({ id, text, recorded_at }: { id: string; text: string; recorded_at: string }) {
  const save = () =>
    download(path`/v1/avatar/${id}/consent`, `${id}-consent.webm`).catch((error) => {
      throw isStatus(error, 404)
        ? new Error('This presenter was made from a file, so only the text is kept.')
        : error;
    });
  return (
    <Card
      title="Consent"
      about={`Recorded on ${new Date(recorded_at).toLocaleString()}.`}
      actions={<Action label="Download the recording" run={save} />}
    >
      <p dir="auto">{text}</p>
    </Card>
  );
}
