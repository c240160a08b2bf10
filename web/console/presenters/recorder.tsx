import { useEffect, useRef, useState } from 'preact/hooks';
import { VIDEO_MEGABYTES } from '../../../src/protocol/uploads.ts';
import { api, path } from '../api.ts';
import { base64Of, useObjectUrl } from '../files.ts';
import { go } from '../route.ts';
import { Button, Form } from '../ui/actions.tsx';
import { Card, Loaded, Notice, PageHead } from '../ui/blocks.tsx';
import { TextField } from '../ui/fields.tsx';
import { film, useCamera } from './camera.ts';
import { adviceOnLight } from './light.ts';
import { type Cue, consentOf, cuesFor } from './script.ts';

const LIGHT_EVERY_MS = 500;

interface Recording {
  /** Of the person who agreed. */
  person: string;
  video: Blob;
}

export function Recorder() {
  const [recording, setRecording] = useState<Recording>();
  return (
    <>
      <PageHead
        title="Film a presenter"
        about="It takes about a minute. You say that you agree, listen for ten seconds, and read eight lines."
      />
      {recording ? (
        <Review {...recording} onAgain={() => setRecording(undefined)} />
      ) : (
        <Studio onRecorded={setRecording} />
      )}
    </>
  );
}

function Studio({ onRecorded }: { onRecorded(recording: Recording): void }) {
  const camera = useCamera();
  const [person, setPerson] = useState<string>();
  const [cue, setCue] = useState<Cue>();
  const take = useRef<AbortController>(undefined);
  const stop = () => take.current?.abort();
  useEffect(() => stop, []);

  async function record(stream: MediaStream, name: string) {
    const { signal } = (take.current = new AbortController());
    const video = await film(stream, cuesFor(name), setCue, signal).finally(
      () => signal.aborted || setCue(undefined),
    );
    if (video) onRecorded({ person: name, video });
  }
  const startAgain = () => {
    stop();
    setCue(undefined);
  };
  return (
    <Loaded from={camera}>
      {(stream) => (
        <div class="studio stack">
          <Viewfinder stream={stream} cue={cue} />
          {cue && <Button label="Stop" onClick={startAgain} />}
          <div hidden={cue !== undefined}>
            <Form submit="Start recording" onSubmit={() => record(stream, person?.trim() ?? '')}>
              <TextField
                label="Your full name"
                hint="You will say it, in a sentence of consent that is kept with the presenter."
                required
                value={person}
                onChange={setPerson}
              />
            </Form>
          </div>
        </div>
      )}
    </Loaded>
  );
}

/** The prompter lies over the top of the picture, so that the eyes stay near the camera. */
function Viewfinder({ stream, cue }: { stream: MediaStream; cue?: Cue }) {
  const video = useRef<HTMLVideoElement>(null);
  const [advice, setAdvice] = useState<string>();
  useEffect(() => {
    const element = video.current;
    if (!element) return;
    element.srcObject = stream;
    const timer = setInterval(
      () => element.videoWidth > 0 && setAdvice(adviceOnLight(element)),
      LIGHT_EVERY_MS,
    );
    return () => clearInterval(timer);
  }, [stream]);
  return (
    <>
      <div class="viewfinder">
        <video ref={video} autoPlay muted playsInline />
        <div class="oval" />
        {cue && (
          <div class="prompter" role="status">
            <p>{cue.instruction}</p>
            <p class="line">{cue.words}</p>
            <div class="time" key={cue.words} style={{ animationDuration: `${cue.seconds}s` }} />
          </div>
        )}
      </div>
      {!cue && (
        <Notice
          tone={advice ? 'warn' : 'good'}
          text={advice ?? 'The light is good. Fill the oval with your face, and keep your hands down.'}
        />
      )}
    </>
  );
}

function Review({ person, video, onAgain }: Recording & { onAgain(): void }) {
  const [name, setName] = useState<string | undefined>(person.split(' ')[0]);
  const url = useObjectUrl(video);
  async function build() {
    const { avatar_id } = await api<{ avatar_id: string }>('POST /v1/avatar/async_build_video', {
      name,
      video: await base64Of(new File([video], 'The recording'), VIDEO_MEGABYTES),
      consent: `${person} was asked to say on camera: "${consentOf(person)}"`,
      consent_seconds: cuesFor(person)[0].seconds,
    });
    go(path`#/presenters/faces/${avatar_id}`);
  }
  return (
    <Card title="Your recording" actions={<Button label="Record again" onClick={onAgain} />}>
      {/* biome-ignore lint/a11y/useMediaCaption: it is the person's own reading of the script */}
      <video class="footage" src={url} controls playsInline />
      <Form submit="Build the presenter" onSubmit={build}>
        <TextField label="Name" hint="Visitors see it." required value={name} onChange={setName} />
      </Form>
    </Card>
  );
}
