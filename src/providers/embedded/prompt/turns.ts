import type { CallResult, Message, Part } from '../../../reasoning/model.ts';
import { spacedJson } from '../grammar/json.ts';

export interface Turn {
  role: 'system' | 'user' | 'assistant';
  text: string;
}

/**
 * Every reply opens by naming a tool, and speaking is one of them. Asked instead whether to start a call,
 * a small model mostly repeats the form of its last reply, whatever the user said.
 */
export const CHOICE = 'Tool:';
export const CHAT = 'chat';
export const SPEECH_OPENING = `${CHOICE} ${CHAT}\n`;

/** Replies are written exactly as the model generates them, so that it need not read them again. */
export function turnOf(message: Message, labelOf: (tool: string) => string, opening = SPEECH_OPENING): Turn {
  switch (message.role) {
    case 'user':
      return { role: 'user', text: message.text };
    case 'note':
      return { role: 'user', text: `Note: ${message.text}` };
    case 'tool':
      return { role: 'user', text: message.results.map(resultText).join('\n') };
    case 'assistant':
      return { role: 'assistant', text: replyText(message.parts, labelOf, opening) };
  }
}

function replyText(parts: Part[], labelOf: (tool: string) => string, opening: string): string {
  const speech = parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
  const calls = parts
    .filter((part) => part.type === 'call')
    .map((call) => `${CHOICE} ${labelOf(call.tool)} ${spacedJson(call.arguments)}`);
  return (speech ? [opening + speech, ...calls] : calls).join('\n');
}

/** Without the reminder, a small model wanders off from the result. */
export function resultText({ ok, text }: Pick<CallResult, 'ok' | 'text'>): string {
  return ok ? `Result: ${text}\nTell me briefly.` : `Error: ${text}\nTell me what went wrong.`;
}
