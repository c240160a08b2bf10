import { HANDSHAKE, type Report, type Request } from './messages.ts';

/** A frame that a browser has refused, or that could not be fetched, still loads but never answers. */
const ANSWER_MS = 3000;
const RETRY_MS = { first: 2000, longest: 30_000 };
const MAX_WAITING = 32;

interface Owner {
  /** Undefined while there is nothing to load. */
  address(): URL | undefined;
  title(): string;
  /** It has answered. What is requested now goes before all that was waiting. */
  onConnected(): void;
  onSilent(): void;
  onReport(report: Report): void;
}

/** The loader's end of the frame. It keeps requests until the frame answers, and loads it again if it does not. */
export class Frame {
  readonly #parent: HTMLElement;
  readonly #owner: Owner;
  readonly #waiting: Request[] = [];
  #element: HTMLIFrameElement | undefined;
  #port: MessagePort | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #pause = RETRY_MS.first;

  constructor(parent: HTMLElement, owner: Owner) {
    this.#parent = parent;
    this.#owner = owner;
  }

  get isLoaded(): boolean {
    return this.#element !== undefined;
  }

  load(): void {
    const url = this.#element ? undefined : this.#owner.address();
    if (!url) return;
    clearTimeout(this.#timer);
    const element = (this.#element = document.createElement('iframe'));
    element.title = this.#owner.title();
    element.allow = 'microphone; autoplay; fullscreen';
    element.src = url.href;
    element.onload = () => this.#shakeHands(element, url.origin);
    this.#parent.prepend(element);
  }

  unload(): void {
    clearTimeout(this.#timer);
    this.#port?.close();
    this.#element?.remove();
    this.#element = this.#port = undefined;
  }

  focus(): void {
    this.#element?.focus();
    this.#element?.contentWindow?.focus();
  }

  request(request: Request): void {
    if (this.#port) this.#port.postMessage(request);
    else if (this.#waiting.length < MAX_WAITING) this.#waiting.push(request);
  }

  /** For what `onConnected` would say anyway. */
  requestIfConnected(request: Request): void {
    this.#port?.postMessage(request);
  }

  dropWaiting(): void {
    this.#waiting.length = 0;
  }

  /** The port is addressed to our server's origin, so no other page can come to hold its far end. */
  #shakeHands(element: HTMLIFrameElement, origin: string): void {
    const { port1, port2 } = new MessageChannel();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#retryLater(), ANSWER_MS);
    this.#port = undefined;
    port1.onmessage = ({ data }: MessageEvent<Report>) => {
      if (element !== this.#element) return;
      if (data.type !== 'connected') return this.#owner.onReport(data);
      clearTimeout(this.#timer);
      this.#pause = RETRY_MS.first;
      this.#port = port1;
      this.#owner.onConnected();
      for (const request of this.#waiting.splice(0)) port1.postMessage(request);
    };
    element.contentWindow?.postMessage(HANDSHAKE, origin, [port2]);
  }

  #retryLater(): void {
    this.unload();
    this.#timer = setTimeout(() => this.load(), this.#pause);
    this.#pause = Math.min(2 * this.#pause, RETRY_MS.longest);
    this.#owner.onSilent();
  }
}
