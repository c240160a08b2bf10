import styles from './loader.css?inline';

const SVG = 'http://www.w3.org/2000/svg';
const ICONS = {
  open: 'M7 4h10a4 4 0 0 1 4 4v5a4 4 0 0 1-4 4h-5l-5 4v-4a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4M9 9.5v2M12 8v5M15 9.5v2',
  close: 'm6 9 6 6 6-6',
};

const sheet = new CSSStyleSheet();
sheet.replaceSync(styles);

/** All that the widget draws in the host page: the bubble's button, and the panel that holds the frame. */
export class Shell {
  readonly panel = element('div', 'panel');
  readonly button = element('button', 'button');
  readonly #layer = element('div', 'layer');
  readonly #face = element('span', 'face');
  readonly #label = element('span', 'label');
  readonly #fault = element('p', 'fault');
  readonly #icon = document.createElementNS(SVG, 'path');

  constructor(host: HTMLElement) {
    const picture = document.createElementNS(SVG, 'svg');
    picture.setAttribute('viewBox', '0 0 24 24');
    picture.append(this.#icon);
    for (const part of [this.panel, this.button]) part.part.add(part.className);
    this.#fault.role = 'alert';
    this.button.append(this.#face, picture, this.#label);
    this.panel.append(this.#fault);
    this.#layer.append(this.button, this.panel);
    const root = host.attachShadow({ mode: 'open' });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#layer);
  }

  /** In the browser's top layer, no style or transform of the site's can move or cover it. */
  float(): void {
    this.#layer.popover = 'manual';
    this.#layer.showPopover?.();
    this.panel.role = 'dialog';
  }

  /** If the picture does not load, the icon stays. */
  showFace(address: string): void {
    const image = new Image();
    image.alt = '';
    image.referrerPolicy = 'no-referrer';
    image.onload = () => this.#face.replaceChildren(image);
    image.src = address;
  }

  setOpen(isOpen: boolean, label: string): void {
    this.#label.textContent = this.button.ariaLabel = this.panel.ariaLabel = label;
    this.button.ariaExpanded = String(isOpen);
    this.#icon.setAttribute('d', isOpen ? ICONS.close : ICONS.open);
    this.#layer.classList.toggle('open', isOpen);
  }

  setTheme(theme: 'light' | 'dark'): void {
    this.panel.style.colorScheme = theme;
  }

  /** Until the frame is there to be closed by its own button, the bubble's button must stay in reach. */
  setState(isConnected: boolean, fault = ''): void {
    this.#layer.classList.toggle('connected', isConnected);
    this.#fault.textContent = fault;
  }
}

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), { className });
}
