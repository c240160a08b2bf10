import { useEffect } from 'preact/hooks';
import { useLoad } from '../load.ts';
import type { Cue } from './script.ts';

const WANTED = {
  video: { width: 1280, height: 720, frameRate: 30, facingMode: 'user' },
  // Nothing plays meanwhile, and the filters would blur the sounds that the lips are learnt from.
  audio: { echoCancellation: false, noiseSuppression: false },
};
const BITS_A_SECOND = 8e6;

/** The camera and the microphone, for as long as the component is shown. */
export function useCamera() {
  const camera = useLoad('camera', openCamera);
  useEffect(() => () => camera.value && release(camera.value), [camera.value]);
  return camera;
}

async function openCamera(signal: AbortSignal): Promise<MediaStream> {
  if (!isSecureContext)
    throw new Error('Browsers allow the camera only over HTTPS or on localhost. Add a video file instead.');
  const stream = await navigator.mediaDevices.getUserMedia(WANTED).catch(() => {
    throw new Error(
      'The camera and microphone could not be opened. Allow them for this site, and close any other app that has them.',
    );
  });
  if (signal.aborted) release(stream);
  return stream;
}

function release(stream: MediaStream): void {
  for (const track of stream.getTracks()) track.stop();
}

/** Films the cues, showing each in its turn. Undefined if it is stopped before the end. */
export async function film(stream: MediaStream, cues: Cue[], show: (cue: Cue) => void, signal: AbortSignal) {
  const recorder = new MediaRecorder(stream, { videoBitsPerSecond: BITS_A_SECOND });
  const recorded = new Promise<Blob>((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
  recorder.start();
  signal.addEventListener('abort', () => recorder.stop());
  for (const cue of cues) {
    show(cue);
    await new Promise((resolve) => setTimeout(resolve, 1000 * cue.seconds));
    if (signal.aborted) return undefined;
    if (!stream.active) throw new Error('The camera stopped. Reload the page, and record again.');
  }
  recorder.stop();
  return recorded;
}
