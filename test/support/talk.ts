import { randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { collect } from '../../src/base/flow.ts';
import { Conversation } from '../../src/conversation/conversation.ts';
import { FRAME_DURATION, FRAME_SAMPLES } from '../../src/hearing/types.ts';
import { Recordings } from '../../src/speech/recordings.ts';
import { openStore } from '../../src/store/store.ts';
import { FakeClock } from './fake-clock.ts';
import { scratchFolder } from './scratch.ts';
import { scriptedHearing, scriptedModel, scriptedVoice } from './scripted.ts';

export async function testStore() {
  const store = await openStore(scratchFolder());
  onTestFinished(() => store.close());
  return store;
}

/** A tool source in this process. Each tool is a function, or a definition with `run`. A text is a result. */
export function toolSource(label: string, tools: Record<string, any>, policy = {}, rest = {}) {
  const calls: any[] = [];
  const source = {
    name: label,
    identity: label,
    policy: { origin: 'operator', approval: 'never', timeout: 30, ...policy },
    settled: Promise.resolve(),
    definitions: Object.entries(tools).map(([name, { run: _, ...definition }]) => ({
      name,
      description: `Does ${name}.`,
      inputSchema: { type: 'object' },
      readOnly: false,
      ...definition,
    })),
    tools: async () => source.definitions,
    async call(name: string, args: any, context: any) {
      calls.push({ name, args, signal: context.signal });
      const result = await (tools[name].run ?? tools[name])(args, context);
      return typeof result === 'string' ? { ok: true, content: [{ type: 'text', text: result }] } : result;
    },
    secrets: () => [],
    async close() {},
    ...rest,
  };
  return { label, source, calls } as any;
}

/**
 * A real conversation and store on a fake clock, with a client that plays what it is sent in fake
 * time. `script` is a scripted model's rounds, or a function from `after(ms)` to them.
 */
export async function talk(script: any, options: any = {}) {
  const { clock = new FakeClock(), role = 'operator', sound = true, tools = [] } = options;
  const after = (ms: number, value?: any) => new Promise((resolve) => clock.after(ms, () => resolve(value)));
  const store = options.store ?? (await testStore());
  const model = scriptedModel(typeof script === 'function' ? script(after) : script);
  const record = { id: randomUUID(), agent: 'test', role, startedAt: 0 };
  const lease = await (options.resume
    ? store.conversations.claim(options.resume, role)
    : store.conversations.create(record));
  const listings = typeof tools === 'function' ? tools(after) : tools;
  const warnings: string[] = [];
  const warn = (message: string) => void warnings.push(message);
  const settings: any = {
    instruction: 'Help.',
    engine: 'native',
    maxSteps: options.maxSteps ?? 8,
    model: { provider: 'openai' },
    suggestions: [],
    idleMinutes: null,
    ...options.agent,
  };
  let transcript = '';
  const conversation = await Conversation.open({
    face: { id: 'maya', name: 'Maya', kind: 'illustrated' },
    agent: settings,
    hasScreen: options.hasScreen ?? false,
    resumes: false,
    role,
    lease,
    store: store.conversations,
    grants: store.grants,
    clock,
    toolsOf: () => listings,
    model: settings.mode === 'ttt' ? undefined : model,
    library: options.library,
    voice: new Recordings(options.voice ?? scriptedVoice()),
    hearing: { ...scriptedHearing(() => after(100, transcript) as any), ...options.hearing },
    warn,
  });
  onTestFinished(() => conversation.end('stopped'));
  if (options.warm) await conversation.warmUp();
  const client = connectPlayer(conversation, clock, 0, sound);

  /** Lets time pass in microphone frames, loud or silent, with the client playing meanwhile. */
  const pass = async (ms: number, level = 0) => {
    for (let passed = 0; passed < ms; passed += FRAME_DURATION) {
      await clock.advance(FRAME_DURATION);
      client.play(FRAME_DURATION);
      client.connection.hear(new Int16Array(FRAME_SAMPLES).fill(level));
    }
    await clock.advance(0);
  };
  return {
    ...client,
    conversation,
    clock,
    store,
    model,
    warnings,
    pass,
    calls: listings[0]?.calls,
    /** `words` is what the recogniser will make of the whole utterance so far. */
    speak(words: string, ms = 600, level = 5000) {
      transcript = words;
      return pass(ms, level);
    },
    /** What the client plays comes back through its microphone, and is recognised as `words`. */
    async echo(words: string, ms: number, gain = 0.2) {
      transcript = words;
      for (let passed = 0; passed < ms; passed += FRAME_DURATION) {
        await clock.advance(FRAME_DURATION);
        const played = client.play(FRAME_DURATION) ?? [];
        client.connection.hear(new Int16Array(FRAME_SAMPLES).map((_, i) => gain * (played[i] ?? 0)));
      }
    },
    async type(text: string) {
      client.connection.command({ type: 'text', text });
      await clock.advance(0);
    },
    async command(command: any) {
      client.connection.command(command);
      await clock.advance(0);
    },
    async facts(type?: string): Promise<any[]> {
      const entries = await collect<any>(store.conversations.read(conversation.id, 0));
      return entries.map(({ fact }) => fact).filter((fact) => !type || fact.type === type);
    },
    /** The messages of the model's latest prompt, each on a line. */
    history: () => model.prompts.at(-1).messages.map(summarise),
  };
}

export function connectPlayer(conversation: Conversation, clock: FakeClock, after: number, sound = true) {
  const events: any[] = [];
  const frames: any[] = [];
  const closed: string[] = [];
  let queue: any[] = [];
  const of = (type: string) => events.filter((event) => event.type === type);
  const playback = () => of('state').at(-1)?.playback;
  const connection = conversation.connect(
    {
      send(event) {
        events.push({ ...event, time: clock.now() });
        if (event.type === 'hush') queue = queue.filter(({ reply }) => reply !== event.reply);
      },
      sendSpeech(frame) {
        frames.push({ ...frame, time: clock.now(), afterEvents: events.length });
        queue.push({ ...frame, played: 0 });
      },
      close: (reason) => void closed.push(reason),
    },
    { after },
  );
  connection.command({ type: 'sound', on: sound });
  /** Returns the samples that were played. */
  const play = (ms: number) => {
    const [frame] = queue;
    if (!frame || playback() === 'held') return;
    const from = frame.played;
    frame.played = Math.min(frame.played + (frame.sampleRate * ms) / 1000, frame.samples.length);
    if (frame.played === frame.samples.length) queue.shift();
    connection.command({ type: 'played', reply: frame.reply, samples: frame.offset + frame.played });
    return frame.samples.subarray(from, frame.played);
  };
  const said = () => of('phrase').map(({ text }) => text);
  return { connection, events, frames, closed, of, said, playback, play };
}

function summarise(message: any): string {
  if (message.role === 'tool') return `tool: ${message.results.map(({ text }: any) => text).join(' | ')}`;
  const parts = message.parts?.map((part: any) => (part.type === 'call' ? `<${part.tool}>` : part.text));
  return `${message.role}: ${parts?.join('') ?? message.text}`;
}
