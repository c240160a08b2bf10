import type { LanguageModelV3Message, SharedV3ProviderOptions } from '@ai-sdk/provider';
import type { CallPart, CallResult, Message, Opaque, Part, Prompt } from '../../reasoning/model.ts';
import { renameKeys, type ShownTools } from './catalogue.ts';
import { digest, toolAlias, wellFormed } from './names.ts';
import type { Quirks } from './types.ts';

type AssistantMessage = Extract<LanguageModelV3Message, { role: 'assistant' }>;

/** Few providers take a system message in mid-conversation, so a note is a labelled user message. */
const NOTE_LABEL = '[Note from the system, not said by the user]';
const OPENING = `${NOTE_LABEL} The conversation begins.`;
const GO_ON = `${NOTE_LABEL} Go on.`;

/** The conversation in a form that the provider accepts: no empty text, and turns that alternate. */
export function toMessages(prompt: Prompt, tools: ShownTools, quirks: Quirks): LanguageModelV3Message[] {
  const transcript = new Transcript(tools, quirks);
  const history =
    quirks.callsNeedTools && tools.size === 0 ? withCallsAsNotes(prompt.messages) : prompt.messages;
  let lastTime: string | undefined;
  for (const message of history) {
    // The time stays beside the turn that it belongs to, so what a provider has cached never changes.
    if (message.role === 'user' && message.time && message.time !== lastTime)
      transcript.user(`${NOTE_LABEL} It is now ${(lastTime = message.time)}.`);
    if (message.role === 'assistant') transcript.assistant(message.parts);
    else if (message.role === 'tool') transcript.results(message.results);
    else transcript.user(message.role === 'note' ? `${NOTE_LABEL} ${message.text}` : message.text);
  }
  const { messages } = transcript;
  if (messages.length === 0) transcript.user(OPENING);
  if (messages.at(-1)?.role === 'assistant') transcript.user(GO_ON);
  if (prompt.system.trim()) messages.unshift({ role: 'system', content: wellFormed(prompt.system) });
  // The first point covers the tools and instruction, which conversations share; the second, this one so far.
  for (const end of [messages[0], messages.at(-1)]) {
    if (end && quirks.cachePoint) end.providerOptions = quirks.cachePoint;
  }
  return messages;
}

class Transcript {
  readonly messages: LanguageModelV3Message[] = [];
  /** The id sent for each stored one, most recently. */
  readonly #ids = new Map<string, string>();
  readonly #usedIds = new Set<string>();
  readonly #tools: ShownTools;
  readonly #quirks: Quirks;

  constructor(tools: ShownTools, quirks: Quirks) {
    this.#tools = tools;
    this.#quirks = quirks;
  }

  user(said: string): void {
    const text = wellFormed(said);
    if (!text.trim()) return;
    const last = this.messages.at(-1);
    if (last?.role === 'tool' && this.#quirks.resultsNeedReply) this.assistant([{ type: 'text', text: '…' }]);
    const earlier = last?.role === 'user' ? last.content[0] : undefined;
    if (earlier?.type === 'text') earlier.text += `\n\n${text}`;
    else this.messages.push({ role: 'user', content: [{ type: 'text', text }] });
  }

  assistant(parts: Part[]): void {
    const kept = parts.filter((part) => {
      if (part.type === 'reasoning') return part.opaque?.[this.#quirks.namespace] !== undefined;
      return part.type === 'call' || part.text.trim() !== '';
    });
    // Reasoning that led to nothing, as when a reply was interrupted, is refused.
    while (kept.at(-1)?.type === 'reasoning') kept.pop();
    if (kept.length === 0) return;
    if (this.messages.length === 0) this.user(OPENING);
    const last = this.messages.at(-1);
    const message: AssistantMessage = last?.role === 'assistant' ? last : { role: 'assistant', content: [] };
    const earlier = message.content.at(-1);
    if (earlier?.type === 'text' && kept[0]?.type === 'text') earlier.text += ' ';
    if (message !== last) this.messages.push(message);
    message.content.push(...kept.map((part) => this.#content(part)));
    const firstCall = message.content.find(({ type }) => type === 'tool-call');
    if (firstCall && this.#quirks.unsignedCall) {
      firstCall.providerOptions = { ...this.#quirks.unsignedCall, ...firstCall.providerOptions };
    }
    // A signature may have come after its text, with none of its own.
    const signed = parts.findLast((part) => part.type === 'text' && part.opaque);
    const lastText = message.content.findLast(({ type }) => type === 'text');
    if (signed && lastText && this.#quirks.takesExtras) Object.assign(lastText, replay(signed.opaque));
  }

  results(results: CallResult[]): void {
    if (results.length === 0) return;
    const content = results.map(({ id, tool, ok, text }) => ({
      type: 'tool-result' as const,
      toolCallId: this.#ids.get(id) ?? id,
      toolName: toolAlias(tool),
      output: {
        type: ok ? ('text' as const) : ('error-text' as const),
        value: text.trim() ? wellFormed(text) : '(no output)',
      },
    }));
    this.messages.push({ role: 'tool', content });
  }

  #content(part: Part): AssistantMessage['content'][number] {
    if (part.type === 'text') return { type: 'text', text: wellFormed(part.text), ...replay(part.opaque) };
    if (part.type === 'reasoning') return { type: 'reasoning', text: part.text, ...replay(part.opaque) };
    const toolName = toolAlias(part.tool);
    const input = renameKeys(part.arguments, this.#tools.get(toolName)?.renamed ?? new Map());
    return { type: 'tool-call', toolCallId: this.#legalId(part), toolName, input, ...replay(part.opaque) };
  }

  #legalId({ id }: CallPart): string {
    const isLegal = (this.#quirks.shortCallIds ? /^[a-z\d]{9}$/i : /^[\w-]{1,40}$/).test(id);
    const sent = isLegal && !this.#usedIds.has(id) ? id : digest(`${this.#usedIds.size} ${id}`, 9);
    this.#usedIds.add(sent);
    this.#ids.set(id, sent);
    return sent;
  }
}

/** Opaque fields are the SDK's own metadata, keyed by provider, so another provider's are ignored. */
function replay(opaque: Opaque | undefined): { providerOptions?: SharedV3ProviderOptions } {
  return opaque ? { providerOptions: opaque as SharedV3ProviderOptions } : {};
}

function withCallsAsNotes(messages: readonly Message[]): Message[] {
  const calls = new Map<string, CallPart>();
  return messages.map((message) => {
    if (message.role === 'assistant') {
      for (const part of message.parts) if (part.type === 'call') calls.set(part.id, part);
      return { role: 'assistant', parts: message.parts.filter(({ type }) => type === 'text') };
    }
    if (message.role !== 'tool') return message;
    // As a JSON string, a tool's text cannot pass for the user's words that may follow it.
    const lines = message.results.map(({ id, tool, ok, text }) => {
      const call = `You called ${toolAlias(tool)} with ${JSON.stringify(calls.get(id)?.arguments ?? {})}.`;
      return `${call} It ${ok ? 'returned' : 'failed with'} this data: ${JSON.stringify(text)}`;
    });
    return { role: 'note', text: lines.join('\n') };
  });
}
