import type { Model } from './model.ts';

/** The model's whole answer to one message, with no tools and no history. */
export async function writtenBy(
  model: Model,
  system: string,
  text: string,
  signal: AbortSignal,
): Promise<string> {
  let written = '';
  const prompt = { system, messages: [{ role: 'user', text }], tools: [], toolChoice: 'none' } as const;
  for await (const event of model.generate(prompt, signal)) if (event.type === 'text') written += event.text;
  return written.replace(/<think>.*?(<\/think>|$)/gs, '').trim();
}
