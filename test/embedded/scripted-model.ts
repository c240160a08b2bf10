import type { Turn } from '../../src/providers/embedded/prompt/turns.ts';
import { Replier } from '../../src/providers/embedded/reply/replier.ts';
import type { Decoder } from '../../src/providers/embedded/runtime/decoder.ts';
import type { Message, OfferedTool } from '../../src/reasoning/model.ts';
import { ask, promptOf, user } from './support.ts';

const END = 0;
const PIECE = / ?\w+| ?"|./gsu;

/** From the last turn that the model has read, the replies that it wants to write, the earlier the better. */
type Script = (turn: string) => string[];

function decoderOf(script: Script): Decoder {
  const pieces = [''];
  const tokenOf = (piece: string) =>
    pieces.includes(piece) ? pieces.indexOf(piece) : pieces.push(piece) - 1;
  const tokenize = (text: string) => (text.match(PIECE) ?? []).map(tokenOf);
  const spell = (tokens: readonly number[]) => tokens.map((token) => pieces[token]).join('');
  return {
    contextSize: 6144,
    // The first token is the whole of the last turn.
    render: (turns: readonly Turn[]) => [tokenOf(`\0${turns.at(-1)?.text}`)],
    tokenize,
    spell,
    endsReply: (token) => token === END,
    async remember() {},
    async predict([turn, ...tokens]) {
      const written = spell(tokens);
      const wishes = script(pieces[turn].slice(1)).filter((wish) => wish.startsWith(written));
      const odds = new Map<number, number>();
      for (const [rank, wish] of wishes.entries()) {
        const [next = END] = tokenize(wish.slice(written.length));
        if (!odds.has(next)) odds.set(next, rank === 0 ? 0.999 : 0.0001);
      }
      return odds.size > 0 ? odds : new Map([[END, 1]]);
    },
  };
}

/**
 * The real planning and checks around a scripted model. `side` answers the questions that are asked apart.
 * Unless it says otherwise, each message means what it says, and is a question if it ends like one.
 */
export function scripted(main: string[] | Script, side: string[] | Script = ['unknown', 'fact']) {
  const [one, other] = [main, side].map((script): Script => (Array.isArray(script) ? () => script : script));
  const understood = (turn: string) => {
    const [, message] = /Last message: (.*)/.exec(turn) ?? [];
    return message ? [`In full: ${message}\nKind: ${message.endsWith('?') ? 'question' : 'action'}`] : [];
  };
  return new Replier({
    main: decoderOf(one),
    side: decoderOf((turn) => [...other(turn), ...understood(turn)]),
  });
}

/** Runs one turn to its end. `run` gives each call's result, or throws its error. */
export async function turnOf(
  model: Replier,
  tools: OfferedTool[],
  request: string,
  run: (tool: string, values: any) => string,
  earlier: Message[] = [],
) {
  const messages: Message[] = [...earlier, user(request)];
  const calls: [string, object][] = [];
  for (;;) {
    const { call, text } = await ask(model, promptOf(tools, ...messages));
    if (!call) return { calls, text };
    const { id, tool, arguments: values } = call;
    calls.push([tool, values]);
    const result = await Promise.resolve()
      .then(() => ({ ok: true, text: run(tool, values) }))
      .catch((error) => ({ ok: false, text: error.message }));
    messages.push({ role: 'assistant', parts: [call] }, { role: 'tool', results: [{ id, tool, ...result }] });
  }
}
