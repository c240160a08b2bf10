import { MICROPHONE_RATE } from '../../src/protocol/audio.ts';
import { setAudioSession } from './audio-session.ts';
import workletUrl from './capture.worklet.ts?worker&url';

const FAULTS: Record<string, string> = {
  NotAllowedError:
    'The microphone is blocked. Allow it in this site’s settings, beside the address bar, or type instead.',
  NotFoundError: 'No microphone was found. Connect one, or type instead.',
  NotReadableError: 'The microphone could not be opened. Close any other app that uses it, or type instead.',
};

interface Listener {
  frame(samples: Int16Array<ArrayBuffer>): void;
  /** The device was unplugged, or the permission withdrawn. */
  lost(): void;
}

/** Streams the microphone until the signal aborts. Rejects with a message that is meant for the person. */
export async function openMicrophone(context: AudioContext, listener: Listener, signal: AbortSignal) {
  if (!isSecureContext) {
    throw new Error('The microphone works only on a secure (https) page. You can still type.');
  }
  const release = (close: () => void) => (signal.aborted ? close() : signal.addEventListener('abort', close));

  setAudioSession('play-and-record');
  release(() => setAudioSession('playback'));

  const openDevice = async () => {
    const stream = await navigator.mediaDevices.getUserMedia({
      audio: { channelCount: 1, echoCancellation: true, noiseSuppression: true, autoGainControl: true },
    });
    for (const track of stream.getTracks()) {
      track.onended = listener.lost;
      release(() => track.stop());
    }
    return stream;
  };
  const [stream] = await Promise.all([openDevice(), context.audioWorklet.addModule(workletUrl)]).catch(
    (error: Error) => {
      if (!FAULTS[error.name]) console.warn('Compere:', error);
      throw new Error(FAULTS[error.name] ?? 'The microphone did not start. You can still type.');
    },
  );
  signal.throwIfAborted();

  const capture = new AudioWorkletNode(context, 'capture', {
    numberOfOutputs: 0,
    channelCount: 1,
    channelCountMode: 'explicit',
    processorOptions: { rate: MICROPHONE_RATE },
  });
  capture.port.onmessage = ({ data }) => listener.frame(data);
  const source = context.createMediaStreamSource(stream);
  source.connect(capture);
  release(() => {
    source.disconnect();
    capture.port.onmessage = null;
    capture.port.postMessage('close');
  });
}
