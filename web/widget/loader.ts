// The script that a site adds. It defines `<compere-avatar>`, and leaves all the weight to a frame.
import {
  type Journal,
  type OperationHandler,
  PageActions,
  type ToolHandler,
} from '../client/page-actions.ts';
import { withContext } from '../client/page-context.ts';
import { type Memory, pageMemory, tabMemory } from '../client/tab-memory.ts';
import { Frame } from './frame.ts';
import type { Report } from './messages.ts';
import { Shell } from './shell.ts';

const SERVER = new URL((document.currentScript as HTMLScriptElement).src).origin;
const SESSIONS = `${SERVER}/c/`;
const UNAVAILABLE = 'Sorry, the conversation is not available just now. We will keep trying.';

/** What lasts from page to page within a tab. */
interface Remembered {
  open: boolean;
  /** The token of the conversation that `kept` and `journal` belong to. */
  session: string;
  kept: unknown;
  journal: Journal;
}

class CompereAvatar extends HTMLElement {
  static readonly observedAttributes = ['session'];
  readonly #shell = new Shell(this);
  readonly #memories = new Map<string, Memory<unknown>>();
  readonly #actions = new PageActions(() => this.#memory('journal'));
  readonly #frame = new Frame(this.#shell.panel, {
    address: () => (this.isConnected && (this.#isOpen || !this.#isBubble) ? this.#address() : undefined),
    title: () => this.getAttribute('label') ?? 'Conversation',
    onConnected: () => {
      this.#shell.setState(true);
      this.#frame.request({ method: 'away', away: this.#isBubble && !this.#isOpen });
      this.#describePage();
      if (this.shadowRoot?.activeElement) this.#frame.focus();
    },
    onSilent: () => {
      const subject = this.hasAttribute('session') ? 'The session' : `"${this.#agent}"`;
      this.#fail(
        `${subject} did not load. Check that ${SERVER} is running, and that the agent's origins list ${location.origin}.`,
      );
    },
    onReport: (report) => this.#receive(report),
  });
  /** An inline one is not loaded until it is seen. */
  readonly #sight = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && this.#frame.load(),
  );
  #life: AbortController | undefined;
  #context: Record<string, string> = {};
  #isOpen = false;

  constructor() {
    super();
    this.#shell.button.onclick = () => (this.#isOpen ? this.close() : this.open());
    this.#shell.button.onkeydown = ({ key }) => key === 'Escape' && this.close();
  }

  connectedCallback(): void {
    const life = (this.#life = new AbortController());
    // A page in the back/forward cache would come back with the conversation as it was when it was left.
    addEventListener('pagehide', () => this.#unload(), life);
    addEventListener('pageshow', ({ persisted }) => persisted && this.#begin(), life);
    if (this.#isBubble) this.#shell.float();
    this.#begin();
  }

  disconnectedCallback(): void {
    this.#life?.abort();
    this.#life = undefined;
    this.#unload();
  }

  /** A site learns its session's link after the page has loaded, and gets another when someone else signs in. */
  attributeChangedCallback(_name: string, before: string | null, now: string | null): void {
    if (before === now || !this.#life) return;
    // What was waiting to be sent for one person must not go to the next one's conversation.
    if (before) this.#frame.dropWaiting();
    this.#unload();
    this.#begin();
  }

  open(): void {
    if (this.#isBubble) this.#setOpen(true);
    this.#frame.load();
    if (this.#isBubble) this.#frame.focus();
  }

  close(): void {
    if (!this.#isOpen) return;
    const hadFocus = this.shadowRoot?.activeElement;
    this.#setOpen(false);
    if (hadFocus) this.#shell.button.focus();
  }

  send(text: string): void {
    this.open();
    this.#frame.request({ method: 'send', text });
  }

  say(text: string): void {
    this.open();
    this.#frame.request({ method: 'say', text });
  }

  interrupt(): void {
    if (this.#frame.isLoaded) this.#frame.request({ method: 'interrupt' });
  }

  mute(muted = true): void {
    this.#frame.request({ method: 'mute', muted });
  }

  /** It does not go through the frame, which may not be loaded, or may be gone with this page in a moment. */
  startOver(): void {
    const token = this.#memory('session').get();
    if (token) void fetch(`${SESSIONS}${token}/end`, { method: 'POST', keepalive: true }).catch(() => {});
    this.#frame.dropWaiting();
    this.#forget();
    if (this.#frame.isLoaded) this.#frame.request({ method: 'startOver' });
  }

  setContext(name: string, text?: string | null): void {
    this.#context = withContext(this.#context, name, text);
    this.#describePage();
  }

  handle(name: string, handler: ToolHandler): () => void {
    return this.#actions.add('tool', name, (args) => handler(args));
  }

  register(name: string, handler: OperationHandler): () => void {
    return this.#actions.add('operation', name, handler);
  }

  get #agent(): string {
    return this.getAttribute('agent') ?? 'default';
  }

  get #isBubble(): boolean {
    return this.hasAttribute('bubble');
  }

  /** The site's own session is kept apart, so that an element that has none never takes it up. */
  #memory<Name extends keyof Remembered>(name: Name): Memory<Remembered[Name]> {
    const key = `${name}:${SERVER}/${this.hasAttribute('session') ? '' : this.#agent}#${this.id}`;
    const memory = this.#memories.get(key) ?? (this.hasAttribute('kiosk') ? pageMemory() : tabMemory(key));
    this.#memories.set(key, memory);
    return memory as Memory<Remembered[Name]>;
  }

  #forget(): void {
    this.#memory('session').set(undefined);
    this.#memory('kept').set(undefined);
    this.#actions.forget();
  }

  #begin(): void {
    const session = this.getAttribute('session')?.trim();
    if (session && !session.startsWith(SESSIONS)) {
      return this.#fail(`"session" must be the url that start_session gave, which begins ${SESSIONS}.`);
    }
    if (session && session !== SESSIONS + this.#memory('session').get()) {
      this.#forget();
      this.#memory('session').set(session.slice(SESSIONS.length));
    }
    if (!this.#isBubble) return this.#sight.observe(this);
    if (session !== '') this.#shell.showFace(`${this.#link()}/picture`);
    this.#setOpen(this.#memory('open').get() ?? false);
    this.#frame.load();
  }

  #unload(): void {
    this.#sight.disconnect();
    this.#frame.unload();
    this.#shell.setState(false);
  }

  #setOpen(open: boolean): void {
    const changed = open !== this.#isOpen;
    this.#isOpen = open;
    this.#shell.setOpen(open, this.getAttribute('label') ?? 'Talk to us');
    if (!changed) return;
    this.#memory('open').set(open || undefined);
    this.#frame.requestIfConnected({ method: 'away', away: !open });
    this.#emit(open ? 'open' : 'close');
  }

  #link(): string {
    return this.getAttribute('session')?.trim() ?? `${SERVER}/a/${encodeURIComponent(this.#agent)}`;
  }

  /** Undefined while the site has yet to give its session. */
  #address(): URL | undefined {
    if (!this.#link().startsWith(`${SERVER}/`)) return undefined;
    const url = new URL(this.#link());
    const theme = themeAround(this);
    this.#shell.setTheme(theme);
    url.search = String(new URLSearchParams({ widget: this.#isBubble ? 'bubble' : 'inline', theme }));
    for (const name of ['kiosk', 'push-to-talk']) if (this.hasAttribute(name)) url.searchParams.set(name, '');
    const kept = JSON.stringify(this.#memory('kept').get() ?? null);
    url.hash = String(new URLSearchParams({ resume: this.#memory('session').get() ?? '', kept }));
    return url;
  }

  #describePage(): void {
    if (this.#frame.isLoaded)
      this.#frame.requestIfConnected({ method: 'page', tab: this.#actions.tab, texts: this.#context });
  }

  #fail(message: string): void {
    console.error(`compere-avatar: ${message}`);
    this.#shell.setState(false, UNAVAILABLE);
    this.#emit('error', { type: 'error', message });
  }

  #receive(report: Report): void {
    switch (report.type) {
      case 'session':
        if (report.token !== this.#memory('session').get()) this.#actions.forget();
        return this.#memory('session').set(report.token);
      case 'keep':
        return this.#memory('kept').set(report.kept);
      case 'close':
        return this.close();
      case 'page_call':
        return void this.#actions
          .run(report)
          .then((result) => this.#frame.requestIfConnected({ method: 'page_result', result }));
      default:
        return this.#emit(report.type, report);
    }
  }

  #emit(type: string, detail?: Report): void {
    this.dispatchEvent(new CustomEvent(`compere:${type}`, { detail, bubbles: true }));
  }
}

/** A site with light text is dark, whatever the visitor's own preference, and whether or not it says so. */
function themeAround(element: HTMLElement): 'light' | 'dark' {
  const given = element.getAttribute('theme');
  if (given === 'light' || given === 'dark') return given;
  // A canvas turns a colour in any notation into red, green and blue.
  const canvas = document.createElement('canvas').getContext('2d');
  if (!canvas) return 'light';
  canvas.fillStyle = getComputedStyle(element).color;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = canvas.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.6 * green + 0.1 * blue > 160 ? 'dark' : 'light';
}

if (!customElements.get('compere-avatar')) customElements.define('compere-avatar', CompereAvatar);
