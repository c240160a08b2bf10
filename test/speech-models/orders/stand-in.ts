import { spokenWords } from '../../../src/speech/spoken-words.ts';
import { call, scriptedModel } from '../../support/scripted.ts';

const asSaid = (text: string) =>
  ` ${spokenWords(text.replaceAll('-', ' '))
    .flatMap((word) => word.text.toLowerCase().match(/\p{L}+/gu) ?? [])
    .join(' ')} `;

/**
 * Stands in for the language model, so that hearing can be measured alone. It calls the tool with each of
 * its values that the transcript spells out, and knows nothing of negation or second thoughts.
 */
export function copyingModel() {
  return scriptedModel(({ messages, tools }: any) => {
    if (messages.at(-1).role === 'tool') return 'That is done.';
    const tool = tools.find(({ name }: any) => !name.startsWith('compere/'));
    const values = Object.entries<any>(tool.inputSchema.properties).flatMap(([field, schema]) =>
      (schema.enum ?? Array.from({ length: schema.maximum }, (_, i) => i + 1)).map((value: unknown) => ({
        field,
        value,
        words: asSaid(String(value)),
      })),
    );
    let rest = asSaid(messages.flatMap(({ role, text }: any) => (role === 'user' ? text : [])).join(' '));
    const found: Record<string, unknown> = {};
    for (const { field, value, words } of values.sort((a, b) => b.words.length - a.words.length)) {
      if (!rest.includes(words)) continue;
      found[field] ??= value;
      rest = rest.replaceAll(words, ' | ');
    }
    return tool.inputSchema.required.every((field: string) => field in found)
      ? call(tool.name, found)
      : 'Which would you like?';
  });
}
