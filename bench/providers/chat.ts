import { randomUUID } from 'node:crypto';
import { wordsOf } from '../../src/base/words.ts';
import { sleepUntil } from '../base/time.ts';
import { PUZZLED, REPLIES, TOOL, TOOL_RESULT } from '../script/lines.ts';
import type { Utterance } from '../script/sound.ts';
import type { Exchange } from './http.ts';
import { ARGUMENT_TOKENS, FIRST_TOKEN, NEXT_TOKEN, type Scenario } from './timing.ts';

interface Message {
  role: string;
  content?: string | { text?: string }[] | null;
}

interface ChatRequest {
  model: string;
  messages: Message[];
  tools?: { function: { name: string } }[];
}

/** As GPT's tokenisers cut plain English: a word with the space before it, and each mark by itself. */
const TOKEN = / ?[a-z]{1,10}|['-][a-z]+|./gi;

/** OpenAI's streamed chat completions. */
export async function chat(exchange: Exchange, scenario: Scenario, corpus: Utterance[]): Promise<void> {
  const { response, body, at } = exchange;
  const request: ChatRequest = JSON.parse(body.toString());
  const { deltas, finish } = respond(request, scenario, corpus);
  const head = { id: `chatcmpl-${randomUUID()}`, object: 'chat.completion.chunk', created: 0 };
  const event = (rest: object) => `data: ${JSON.stringify({ ...head, model: request.model, ...rest })}\n\n`;
  const choice = (delta: object, finish_reason: string | null) =>
    event({ choices: [{ index: 0, delta, finish_reason }] });

  response.setHeader('content-type', 'text/event-stream');
  for (const [i, delta] of deltas.entries()) {
    if (scenario !== 'instant') await sleepUntil(at + FIRST_TOKEN + i * NEXT_TOKEN);
    if (response.destroyed) return;
    response.write(choice(i === 0 ? { role: 'assistant', ...delta } : delta, null));
  }
  const [input, output] = [Math.round(body.length / 4), deltas.length];
  const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
  response.end(`${choice({}, finish)}${event({ choices: [], usage })}data: [DONE]\n\n`);
}

function respond({ messages, tools }: ChatRequest, scenario: Scenario, corpus: Utterance[]) {
  const turn = messages.findLastIndex(({ role }) => role === 'user');
  const reply = replyTo(messages.slice(0, turn + 1), corpus);
  const hasResult = messages.slice(turn).some((message) => textOf(message).includes(TOOL_RESULT));
  if (!reply || scenario === 'plain' || hasResult) {
    return { deltas: (reply ?? PUZZLED).match(TOKEN)!.map((content) => ({ content })), finish: 'stop' };
  }
  const name = tools?.find((tool) => tool.function.name.endsWith(TOOL.name))?.function.name;
  const id = `call_${randomUUID().slice(0, 8)}`;
  const pieces = [
    { id, type: 'function', function: { name, arguments: '' } },
    ...ARGUMENT_TOKENS.map((token) => ({ function: { arguments: token } })),
  ];
  return { deltas: pieces.map((piece) => ({ tool_calls: [{ index: 0, ...piece }] })), finish: 'tool_calls' };
}

/** The reply to the sentence that the user's words end with, even if it came in several messages. */
function replyTo(messages: Message[], corpus: Utterance[]): string | undefined {
  const latest = messages.filter(({ role }) => role === 'user').slice(-3);
  const said = wordsOf(latest.map(textOf).join(' ')).join(' ');
  return REPLIES[corpus.findIndex(({ text }) => said.endsWith(wordsOf(text).join(' ')))];
}

function textOf({ content }: Message): string {
  return typeof content === 'string' ? content : (content ?? []).map(({ text }) => text).join(' ');
}
