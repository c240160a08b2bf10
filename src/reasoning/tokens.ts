import type { Message, OfferedTool } from './model.ts';

/** Prose takes about four, but JSON and most scripts other than Latin take three. */
const BYTES_PER_TOKEN = 3;
const FRAMING = 4;

const sizes = new WeakMap<object, number>();

/** An estimate that errs on the high side, since each provider counts in its own way. */
export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

export function tokensOf(items: readonly (Message | OfferedTool)[]): number {
  let total = 0;
  for (const item of items) {
    const size = sizes.get(item) ?? FRAMING + tokensIn('role' in item ? textOf(item) : sentOf(item));
    sizes.set(item, size);
    total += size;
  }
  return total;
}

function sentOf({ name, description, inputSchema }: OfferedTool): string {
  return JSON.stringify({ name, description, inputSchema });
}

export function textOf(message: Message): string {
  if (message.role === 'tool') return message.results.map(({ text }) => text).join('\n');
  if (message.role !== 'assistant') return message.text;
  return message.parts
    .map((part) =>
      part.type === 'call' ? `[Calls ${part.tool} ${JSON.stringify(part.arguments)}]` : part.text,
    )
    .join(' ');
}

/** The start of `text`, within this many tokens. */
export function clip(text: string, tokens: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(tokens, 0) * BYTES_PER_TOKEN));
  return text.slice(0, read);
}
