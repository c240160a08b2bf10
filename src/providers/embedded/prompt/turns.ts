import type { JsonObject } from '../../../base/json.ts';
import { en } from '../../../language/books/en.ts';
import type { CallResult, Message, Part } from '../../../reasoning/model.ts';
import { spacedJson } from '../grammar/json.ts';
import { fieldsOf } from '../grammar/shape.ts';
import type { ListedTool } from './tool-list.ts';

export interface Turn {
  role: 'system' | 'user' | 'assistant';
  text: string;
}

/**
 * Every reply opens by naming a tool, and speaking and declining are among them. Asked instead whether to
 * start a call, a small model mostly repeats the form of its last reply, whatever the user said.
 */
export const CHOICE = 'Tool:';

/** The choices that are not calls, as the model is told of them. */
export const OWN_CHOICES = {
  say: 'Reply in words. For small talk, and for answers that are already written above.',
  unknown: 'The user asks for a fact that is not written above, and that no tool can look up.',
  cannot: 'The user wants something done that no tool does.',
};
export type OwnChoice = keyof typeof OWN_CHOICES;

/** What is said in place of the model's words when it declines. */
export const DECLINED = { unknown: en.lines.doNotKnow, cannot: en.lines.cannotDo };

export const user = (text: string): Turn => ({ role: 'user', text });
export const assistant = (text: string): Turn => ({ role: 'assistant', text });

export function opening(label: string): string {
  return `${CHOICE} ${label}\n`;
}

/** Replies are written as the model generates them, so that it need not read them again. */
export function turnOf(message: Message, tools: readonly ListedTool[]): Turn {
  switch (message.role) {
    case 'user':
      return user(message.text);
    case 'note':
      return user(`Note: ${message.text}`);
    case 'tool':
      return user(message.results.map(resultText).join('\n'));
    case 'assistant':
      return assistant(replyText(message.parts, tools));
  }
}

function replyText(parts: Part[], tools: readonly ListedTool[]): string {
  const speech = parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
  const calls = parts
    .filter((part) => part.type === 'call')
    .map((call) => {
      const tool = tools.find(({ name }) => name === call.tool);
      return opening(tool?.label ?? call.tool) + spacedJson(withNulls(call.arguments, tool));
    });
  const [declined] = Object.entries(DECLINED).find(([, line]) => line === speech) ?? [];
  const spoken = declined ? opening(declined).trim() : opening('say') + speech;
  return (speech ? [spoken, ...calls] : calls).join('\n');
}

/** The model writes every field, with null for one that nobody gave. */
function withNulls(values: JsonObject, tool: ListedTool | undefined): JsonObject {
  const nulls = fieldsOf(tool?.shape).map(({ name }) => [name, null]);
  return { ...Object.fromEntries(nulls), ...values };
}

/** The indentation of JSON would be a third of what there is to read. */
export function resultText({ ok, text }: Pick<CallResult, 'ok' | 'text'>): string {
  const compact = /^[[{]\s*\n/.test(text) ? text.replace(/\s*\n\s*/g, '') : text.trim();
  const order = isNewestFirst(text) ? '\n(The first entry is the latest. The last is the oldest.)' : '';
  return `${ok ? 'Result' : 'Error'}: ${compact || '(empty)'}${order}`;
}

/** The model takes the end of a list for its latest entry, whatever the dates say. */
function isNewestFirst(text: string): boolean {
  const dates = /^\s*[[{]\s*"/.test(text) ? [] : (text.match(/\d{4}-\d\d-\d\d(?:[T ][\d:]+)?/g) ?? []);
  return new Set(dates).size > 1 && dates.every((date, at) => date <= (dates[at - 1] ?? date));
}

export function missing(field: string): Turn {
  return user(`Missing: ${field}. Ask me for it.`);
}

/** After a look, a small model tells what it saw and forgets what it was asked to do. */
export function reminded(turns: readonly Turn[], request: string): Turn[] {
  return withAdded(turns, `Now go on with what I asked: ${request}`);
}

/** After an error, it writes the same call again. */
export function corrected(turns: readonly Turn[], request: string): Turn[] {
  return withAdded(turns, `You wrote that value wrongly. Write it correctly this time. I asked: ${request}`);
}

function withAdded(turns: readonly Turn[], text: string): Turn[] {
  return [...turns.slice(0, -1), user(`${turns.at(-1)?.text}\n\n${text}`)];
}
