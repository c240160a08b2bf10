// The script that a site adds. It defines `<compere-avatar>`, and leaves all the weight to a frame.
import type { OperationHandler } from '../client/events.ts';
import { tabMemory } from '../client/tab-memory.ts';
import styles from './loader.css?inline';
import { HANDSHAKE, type Report, type Request } from './messages.ts';

const SERVER = new URL((document.currentScript as HTMLScriptElement).src).origin;
/** A frame that a browser has refused still loads, but never answers. */
const ANSWER_MS = 3000;
const MAX_WAITING = 32;
const SVG = 'http://www.w3.org/2000/svg';
const ICONS = {
  open: 'M7 4h10a4 4 0 0 1 4 4v5a4 4 0 0 1-4 4h-5l-5 4v-4a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4M9 9.5v2M12 8v5M15 9.5v2',
  close: 'm6 9 6 6 6-6',
};

const sheet = new CSSStyleSheet();
sheet.replaceSync(styles);

class CompereAvatar extends HTMLElement {
  static readonly observedAttributes = ['session'];
  readonly #panel = document.createElement('div');
  readonly #fault = document.createElement('p');
  readonly #button = document.createElement('button');
  readonly #label = document.createElement('span');
  readonly #icon = document.createElementNS(SVG, 'path');
  readonly #operations = new Map<string, OperationHandler>();
  readonly #waiting: Request[] = [];
  /** An inline one costs no session until it is seen. */
  readonly #sight = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && this.#load(),
  );
  #frame: HTMLIFrameElement | undefined;
  #port: MessagePort | undefined;
  #isOpen = false;
  #hasBegun = false;

  constructor() {
    super();
    const picture = document.createElementNS(SVG, 'svg');
    picture.setAttribute('viewBox', '0 0 24 24');
    picture.append(this.#icon);
    this.#button.append(picture, this.#label);
    this.#button.part.add('button');
    this.#button.onclick = () => (this.#isOpen ? this.close() : this.open());
    this.#fault.role = 'alert';
    this.#panel.className = 'panel';
    this.#panel.part.add('panel');
    this.#panel.append(this.#fault);
    const root = this.attachShadow({ mode: 'open' });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#button, this.#panel);
  }

  connectedCallback(): void {
    this.#hasBegun = true;
    if (this.hasAttribute('bubble')) this.#setOpen(this.#isOpen || Boolean(this.#memory('open').get()));
    else this.#sight.observe(this);
  }

  disconnectedCallback(): void {
    this.#sight.disconnect();
    this.#frame?.remove();
    this.#frame = this.#port = undefined;
  }

  /** A site learns its session's link after the page has loaded, and gets another when someone else signs in. */
  attributeChangedCallback(_name: string, before: string | null, now: string | null): void {
    if (before === now || !this.#hasBegun) return;
    // What was waiting to be sent for one person must not go to the next one's conversation.
    if (before) this.#waiting.length = 0;
    this.disconnectedCallback();
    if (this.isConnected) this.connectedCallback();
  }

  open(): void {
    if (!this.hasAttribute('bubble')) return this.#load();
    this.#setOpen(true);
    this.#frame?.focus();
  }

  close(): void {
    if (this.#isOpen) this.#setOpen(false);
  }

  send(text: string): void {
    this.open();
    this.#request({ method: 'send', text });
  }

  say(text: string): void {
    this.open();
    this.#request({ method: 'say', text });
  }

  interrupt(): void {
    if (this.#frame) this.#request({ method: 'interrupt' });
  }

  mute(muted = true): void {
    this.#request({ method: 'mute', muted });
  }

  startOver(): void {
    if (this.#frame) this.#request({ method: 'startOver' });
  }

  register(name: string, handler: OperationHandler): () => void {
    this.#operations.set(name, handler);
    return () => void this.#operations.delete(name);
  }

  get #agent(): string {
    return this.getAttribute('agent') ?? 'default';
  }

  /** The conversation, and whether the bubble is open, last from page to page. */
  #memory(of: 'open' | 'session') {
    return tabMemory(`${of}:${SERVER}/${this.#agent}#${this.id}`);
  }

  #setOpen(open: boolean): void {
    const changed = open !== this.#isOpen;
    const label = this.getAttribute('label') ?? 'Talk to us';
    this.#isOpen = open;
    this.#label.textContent = this.#button.ariaLabel = label;
    this.#button.ariaExpanded = String(open);
    this.#icon.setAttribute('d', open ? ICONS.close : ICONS.open);
    this.#panel.classList.toggle('open', open);
    if (open) this.#load();
    if (!changed) return;
    if (open) this.#memory('open').set('yes');
    else this.#memory('open').clear();
    this.#request({ method: 'away', away: !open });
    this.#emit(open ? 'open' : 'close');
  }

  #load(): void {
    const url = this.#frame || !this.isConnected ? undefined : this.#address();
    if (!url) return;
    for (const name of ['kiosk', 'push-to-talk']) if (this.hasAttribute(name)) url.searchParams.set(name, '');
    const frame = (this.#frame = document.createElement('iframe'));
    frame.title = this.getAttribute('label') ?? 'Conversation';
    frame.allow = 'microphone; autoplay; fullscreen';
    frame.src = url.href;
    frame.onload = () => this.#shakeHands(frame);
    this.#panel.prepend(frame);
  }

  /** Undefined while the site has yet to give its session, or if what it gave is not one. */
  #address(): URL | undefined {
    const session = this.getAttribute('session')?.trim();
    if (session === undefined) {
      const resume = this.#memory('session').get() ?? '';
      return new URL(`/a/${encodeURIComponent(this.#agent)}#resume=${resume}`, SERVER);
    }
    if (session.startsWith(`${SERVER}/c/`)) return new URL(session);
    if (session)
      this.#giveUp(`"session" must be the url that start_session gave, which begins ${SERVER}/c/.`);
    return undefined;
  }

  /** The port is addressed to our server's origin, so no other page can come to hold its far end. */
  #shakeHands(frame: HTMLIFrameElement): void {
    const { port1, port2 } = new MessageChannel();
    const subject = this.hasAttribute('session') ? 'The session' : `"${this.#agent}"`;
    const silence = `${subject} did not load. Check that ${SERVER} is running, and that the agent's origins list ${location.origin}.`;
    const timer = setTimeout(() => frame === this.#frame && this.#giveUp(silence), ANSWER_MS);
    this.#port = undefined;
    port1.onmessage = ({ data }: MessageEvent<Report>) => {
      if (data.type !== 'connected') return this.#receive(data);
      clearTimeout(timer);
      this.#fault.textContent = '';
      frame.hidden = false;
      this.#port = port1;
      for (const request of this.#waiting.splice(0)) port1.postMessage(request);
    };
    frame.contentWindow?.postMessage(HANDSHAKE, SERVER, [port2]);
  }

  #giveUp(message: string): void {
    console.error(`compere-avatar: ${message}`);
    this.#fault.textContent = 'Sorry, the conversation is not available just now.';
    if (this.#frame) this.#frame.hidden = true;
    this.#emit('error', { type: 'error', message });
  }

  #request(request: Request): void {
    if (this.#port) this.#port.postMessage(request);
    else if (this.#waiting.length < MAX_WAITING) this.#waiting.push(request);
  }

  #receive(report: Report): void {
    if (report.type === 'session') {
      // The site's own session must not be taken up later by an element that has none.
      if (!this.hasAttribute('session')) this.#memory('session').set(report.token);
      return;
    }
    this.#emit(report.type, report);
    if (report.type !== 'tool_result') return;
    for (const display of report.displays) {
      if (display.operation === 'custom')
        this.#operations.get(display.name)?.(display.data, { tool: report.tool, call: report.call });
    }
  }

  #emit(type: string, detail?: Report): void {
    this.dispatchEvent(new CustomEvent(`compere:${type}`, { detail, bubbles: true }));
  }
}

if (!customElements.get('compere-avatar')) customElements.define('compere-avatar', CompereAvatar);
