// Runs in the page before its own code. It stands in for the microphone and notes when sound leaves the speaker.
(() => {
  /** 40 dB below full scale. */
  const AUDIBLE = 0.01;
  const sounds = [];
  let microphone;

  /** A time on an audio context's clock, as ms since the link was opened. */
  const pageTime = (context, time) => performance.now() + 1000 * (time - context.currentTime);

  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (when = 0, offset = 0) {
    const { context, buffer } = this;
    const first = buffer.getChannelData(0).findIndex((sample) => Math.abs(sample) > AUDIBLE);
    const begins = Math.max(when, context.currentTime) + context.outputLatency;
    if (first >= 0) sounds.push(pageTime(context, begins + first / buffer.sampleRate));
    return start.call(this, when, offset);
  };

  function play(samples, { loop = false, delay = 0 }) {
    const { context } = microphone;
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: 16_000 });
    buffer.copyToChannel(
      Float32Array.from(samples, (sample) => sample / 32_768),
      0,
    );
    const source = new AudioBufferSourceNode(context, { buffer, loop });
    const when = context.currentTime + delay;
    source.connect(microphone);
    start.call(source, when);
    return pageTime(context, when + buffer.duration);
  }

  navigator.mediaDevices.getUserMedia = async () => {
    microphone = new AudioContext().createMediaStreamDestination();
    return microphone.stream;
  };

  // The visitor presses Talk the moment it appears, since a page may make no sound before a press.
  new MutationObserver((_, observer) => {
    const talk = document.querySelector('button.talk');
    if (!talk) return;
    observer.disconnect();
    talk.click();
  }).observe(document, { childList: true, subtree: true });

  window.probe = {
    isListening: () => microphone?.context.state === 'running',
    hum: (samples) => play(samples, { loop: true }),
    /** Gives the time at which the speech will end. */
    say: (samples) => play(samples, { delay: 0.05 }),
    firstSoundAfter: (time) => sounds.find((sound) => sound > time),
  };
})();
