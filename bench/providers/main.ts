// The scripted providers, which serve every side over their real protocols.
import { buffer } from 'node:stream/consumers';
import { serve } from '../base/serve.ts';
import { now } from '../base/time.ts';
import { loadCorpus } from '../script/corpus.ts';
import { chat } from './chat.ts';
import { deepgram } from './deepgram.ts';
import { marksOf } from './ear.ts';
import { elevenLabs } from './elevenlabs.ts';
import { type Exchange, sendJson } from './http.ts';
import { mcp } from './mcp.ts';
import type { Scenario } from './timing.ts';
import { transcribe } from './transcriptions.ts';
import { speak } from './voice.ts';

const corpus = await loadCorpus();
const marks = marksOf(corpus);

async function route(exchange: Exchange): Promise<void> {
  const path = exchange.url.pathname;
  const scenario = path.split('/')[1] as Scenario;
  if (path.endsWith('/chat/completions')) return chat(exchange, scenario, corpus);
  if (path.endsWith('/audio/transcriptions')) return transcribe(exchange, marks);
  if (path.endsWith('/audio/speech')) return speak(exchange);
  if (path.endsWith('/mcp')) return mcp(exchange, scenario);
  if (path.endsWith('/models')) return sendJson(exchange.response, { data: [{ id: 'scripted' }] });
  sendJson(exchange.response, { error: { message: `The scripted providers have no ${path}.` } }, 404);
}

await serve(
  (socket, url) => {
    if (url.pathname.endsWith('/listen')) deepgram(socket, url, marks);
    else if (url.pathname.endsWith('/multi-stream-input')) elevenLabs(socket, url);
    else socket.close(1008, `The scripted providers have no ${url.pathname}.`);
  },
  async (request, response) => {
    // A side may give a request up before it has sent it all.
    const body = await buffer(request).catch(() => undefined);
    const url = new URL(request.url ?? '', 'http://localhost');
    if (body) await route({ request, response, url, body, at: now() });
  },
);
