import { createHash } from 'node:crypto';
import { isWebUrl } from '../base/http.ts';
import { isObject, parseJson } from '../base/json.ts';
import { BLOB_PATH, type Display } from '../protocol/display.ts';
import type { Blob } from '../store/conversations.ts';
import { readCards } from './cards.ts';
import { clip } from './clip.ts';
import { dataDisplay } from './data-display.ts';
import {
  customOperationsIn,
  type Known,
  looksLikeJson,
  type Operations,
  operationsIn,
  operationsInText,
} from './operations.ts';
import type { Content, ToolResult } from './source.ts';

const MAX_DISPLAYS = 32;
const MAX_SHOWN_TEXT = 20_000;
const MAX_TITLE = 200;
const MAX_URL = 8192;

const MEDIA = {
  video: { note: 'A video is now playing', show: (video_url) => ({ operation: 'show_video', video_url }) },
  image: { note: 'An image is now shown', show: (image_url) => ({ operation: 'show_image', image_url }) },
  audio: {
    note: 'An audio clip is now playing',
    show: (audio_url) => ({ operation: 'play_audio', audio_url }),
  },
} satisfies Record<string, { note: string; show(url: string): Display }>;

type MediaKind = keyof typeof MEDIA;

/** A result divided between the screen and the model. */
export interface Presentation {
  displays: Display[];
  /** The inline media that the displays point at. */
  blobs: Blob[];
  /** The model is told what was shown, and is spared its address or bytes. */
  text: string;
}

/** `showsData` says whether structured content, which may hold more than the tool's words, is laid out too. */
export function present(
  { ok, content, structured, isPrivate }: ToolResult,
  showsData: boolean,
): Presentation {
  const screen = new Screen();
  const lines = content.map((item) => screen.content(item));
  // Structured content is meant to repeat the text, so it only adds what the text left out.
  if (structured !== undefined) {
    const operations = operationsIn(structured);
    if (operations) {
      if (screen.displays.length === 0) lines.push(screen.operations(operations));
    } else if (!content.some((item) => item.type === 'text' && repeats(item.text, structured))) {
      lines.push(JSON.stringify(structured));
    }
  }
  const displays = [...screen.displays, ...(ok ? customOperations(content, structured) : [])];
  const data = ok && showsData && !isPrivate && displays.length === 0 ? dataDisplay(structured) : undefined;
  return {
    displays: data ? [data] : displays.slice(0, MAX_DISPLAYS),
    blobs: screen.blobs,
    text: lines.filter(Boolean).join('\n'),
  };
}

/** Some servers only wrap their text, as `{ content: text }`. */
function repeats(text: string, structured: unknown): boolean {
  return (
    looksLikeJson(text) ||
    (isObject(structured) && Object.values(structured).every((value) => value === text))
  );
}

/** Only the host page knows whether it acts on these, so the model reads them as plain data. */
function customOperations(content: Content[], structured: unknown): Display[] {
  const inText = content.flatMap((item) =>
    item.type === 'text' && item.onlyFor !== 'model' && looksLikeJson(item.text)
      ? customOperationsIn(parseJson(item.text))
      : [],
  );
  return inText.length > 0 ? inText : customOperationsIn(structured);
}

export function toBlob(mediaType: string, data: Uint8Array): Blob {
  return { id: createHash('sha256').update(data).digest('hex').slice(0, 16), mediaType, data };
}

/** Collects what is shown. Each method returns the words for the model. */
class Screen {
  readonly displays: Display[] = [];
  readonly blobs: Blob[] = [];

  content(item: Content): string {
    if (item.onlyFor === 'model') return unshown(item);
    if (item.onlyFor !== 'user') return this.#forBoth(item);
    const before = this.displays.length;
    const isPlain = item.type === 'text' && !operationsInText(item.text);
    if (isPlain) this.#operation({ operation: 'display_text', message: item.text });
    else this.#forBoth(item);
    const outcome = this.displays.length > before ? 'is now on their screen' : 'could not be shown';
    return `[Something that is meant only for the user ${outcome}]`;
  }

  #forBoth(item: Content): string {
    if (item.type === 'text') {
      const operations = operationsInText(item.text);
      return operations ? this.operations(operations) : item.text;
    }
    if (item.type === 'binary') return this.#inline(item.mediaType, Buffer.from(item.data, 'base64'));
    if (isShowable(item.uri)) this.#show({ operation: 'show_link', url: item.uri }, item.name, '');
    return unshown(item);
  }

  operations({ displays, rest }: Operations): string {
    const lines = displays.map((display) => this.#operation(display));
    return (rest.length > 0 ? [...lines, JSON.stringify(rest)] : lines).join('\n');
  }

  #operation(display: Known): string {
    const { title } = display;
    switch (display.operation) {
      case 'show_video':
        return this.#media('video', display.video_url, title);
      case 'show_image':
        return this.#media('image', display.image_url, title);
      case 'play_audio':
        return this.#media('audio', display.audio_url, title);
      case 'show_link':
        return isShowable(display.url) ? this.#show(display, title, 'A link is now shown') : refusal('link');
      case 'show_cards':
        return this.#cards(display.cards, title);
      case 'display_text': {
        const { message } = display;
        this.#show({ ...display, message: clip(message, MAX_SHOWN_TEXT) }, title, '');
        return message;
      }
    }
  }

  #media(kind: MediaKind, url: string, title?: string): string {
    if (isShowable(url)) return this.#show(MEDIA[kind].show(url), title, MEDIA[kind].note);
    const inline = readDataUrl(url, kind);
    return inline ? this.#inline(inline.mediaType, inline.data, title) : refusal(kind);
  }

  #cards(given: unknown[], title?: string): string {
    const link = (url: string) => (isShowable(url) ? url : undefined);
    const picture = (url: string) => {
      const inline = readDataUrl(url, 'image');
      return inline ? this.#keep(inline.mediaType, inline.data) : link(url);
    };
    const { cards, told } = readCards(given, { picture, link });
    if (cards.length === 0)
      return `[No cards are shown: ${given.length > 0 ? 'none has a title' : 'there are none'}.]`;
    const count = cards.length < given.length ? `Only these ${cards.length} of ${given.length}` : 'These';
    const note = this.#show({ operation: 'show_cards', cards }, title, `${count} cards are now shown`);
    return `${note} ${JSON.stringify(told)}`;
  }

  #inline(mediaType: string, data: Uint8Array, title?: string): string {
    const kind = kindOf(mediaType);
    if (!kind)
      return `[The tool returned ${data.length} bytes of ${mediaType}, which cannot be shown or read.]`;
    return this.#show(MEDIA[kind].show(this.#keep(mediaType, data)), title, MEDIA[kind].note);
  }

  /** Returns the address at which the page finds it. */
  #keep(mediaType: string, data: Uint8Array): string {
    const blob = toBlob(mediaType, data);
    const isNew = !this.blobs.some(({ id }) => id === blob.id);
    if (isNew && this.displays.length < MAX_DISPLAYS) this.blobs.push(blob);
    return BLOB_PATH + blob.id;
  }

  #show(display: Display, fullTitle: string | undefined, note: string): string {
    if (this.displays.length >= MAX_DISPLAYS)
      return `[Not shown: the limit is ${MAX_DISPLAYS} items a result.]`;
    const title = fullTitle && clip(fullTitle, MAX_TITLE);
    this.displays.push(title ? { ...display, title } : display);
    return `[${note} on the user's screen${title ? `: ${title}` : ''}]`;
  }
}

/** What the model reads of something that is not on the screen. */
function unshown(item: Content): string {
  if (item.type === 'text') return item.text;
  if (item.type === 'binary') return `[The tool returned ${item.mediaType} for you, which you cannot read.]`;
  return `[Link: ${[item.name, item.uri, item.description].filter(Boolean).join(', ')}]`;
}

/** The pattern is strict because the type is later sent as a header. */
function kindOf(mediaType: string): MediaKind | undefined {
  return /^(video|image|audio)\/[\w.+-]+(;[\w =.,"+-]+)*$/.exec(mediaType)?.[1] as MediaKind | undefined;
}

function readDataUrl(url: string, kind: MediaKind): { mediaType: string; data: Uint8Array } | undefined {
  const [header, mediaType] = /^data:([^;,]+)[^,]*;base64,/.exec(url) ?? [];
  if (!header || !mediaType || kindOf(mediaType) !== kind) return undefined;
  return { mediaType, data: Buffer.from(url.slice(header.length), 'base64') };
}

function isShowable(url: string): boolean {
  return url.length <= MAX_URL && isWebUrl(url);
}

function refusal(what: string): string {
  return `[The ${what} could not be shown, because its address is not an http or https URL.]`;
}
