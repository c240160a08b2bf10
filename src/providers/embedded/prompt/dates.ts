import type { Message, Prompt } from '../../../reasoning/model.ts';

const FROM_TODAY =
  /\b(?:today|tonight|tomorrow|yesterday|the date|what day is|time is it|(?:next|last|this) (?:week|month|year|\w+day))\b/i;
const TELLS_TIME = /current.?(?:time|date)/i;

/**
 * Gives the date and time before each turn that depends on them. A small model reads slowly and is easily led
 * off the point, so other turns go without, as do all where a tool tells the time.
 */
export function withDates({ messages, tools }: Prompt): readonly Message[] {
  if (tools.some(({ name }) => TELLS_TIME.test(name))) return messages;
  return messages.flatMap((message): Message[] =>
    message.role === 'user' && message.time && FROM_TODAY.test(message.text)
      ? [{ role: 'note', text: `Today is ${message.time}.` }, message]
      : [message],
  );
}
