import { styleText } from 'node:util';
import { BLOB_PATH, type Display } from '../protocol/display.ts';
import type { ChatEvent } from './chat-events.ts';
import { plain, printError, printNote, printWarning } from './output.ts';

/** Shows a chat to a person: the presenter's words on stdout, and all else on stderr. */
export function textChat(presenter: string): (event: ChatEvent) => void {
  let midLine = false;
  return (event) => {
    if (event.type === 'say') {
      process.stdout.write(`${midLine ? '' : `${presenter}:`} ${plain(event.text)}`);
      midLine = true;
      return;
    }
    if (midLine) process.stdout.write('\n');
    midLine = false;
    if (event.type === 'warning') printWarning(event.message);
    else if (event.type === 'error') printError(event.message);
    else if (event.type === 'display') show(describeDisplay(event));
    else if (event.type !== 'turn_end') aside(describe(event));
  };
}

/** Empty for what means nothing in a terminal. */
export function describeDisplay(display: Display): string {
  const media = (kind: string, url: string) =>
    `[${[kind, display.title, !url.startsWith(BLOB_PATH) && url].filter(Boolean).join(': ')}]`;
  switch (display.operation) {
    case 'show_video':
      return media('Video', display.video_url);
    case 'show_image':
      return media('Image', display.image_url);
    case 'play_audio':
      return media('Audio', display.audio_url);
    case 'show_link':
      return media('Link', display.url);
    case 'show_app':
      return '[An app, which only the page can show]';
    case 'display_text':
      return display.message;
    case 'show_cards':
      return display.cards
        .map(({ title, price }) => `[Card: ${title}${price ? `, ${price}` : ''}]`)
        .join('\n');
    case 'show_data':
    case 'custom':
      return '';
  }
}

function describe(event: ChatEvent): string {
  switch (event.type) {
    case 'ready':
      return `Conversation ${event.conversation}, with ${event.tools.length} tools. Ctrl-D ends it.`;
    case 'sources':
      return `Sources: ${event.sources.map(({ document, place }) => (place ? `${document} (${place})` : document)).join(', ')}`;
    case 'tool_call':
      return `> ${event.tool} ${JSON.stringify(event.arguments)}`;
    case 'tool_result':
      return `< ${event.tool} ${event.ok ? 'finished' : `failed: ${event.error}`}`;
    case 'approval_request':
      return `Allow ${event.tool}? Answer "yes", "for this conversation", "always" or "no".`;
    case 'input_request':
      return event.url ?? `${event.tool} has a question. Answer in words or JSON, or say "cancel".`;
    default:
      return '';
  }
}

function show(text: string): void {
  if (text) process.stdout.write(`${plain(text)}\n`);
}

function aside(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`${styleText('dim', plain(text))}\n`);
  else printNote(text);
}
