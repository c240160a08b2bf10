import type { Look } from '../../src/protocol/look.ts';

const root = document.documentElement;
const prefersDark = matchMedia('(prefers-color-scheme: dark)');
let agents: Look['theme'];

/** Fires `change` whenever the theme has been set. */
export const themeChanges = new EventTarget();

export const currentTheme = () => (root.dataset.theme === 'dark' ? 'dark' : 'light');

/** The agent's theme comes first, then the one in the page's address, then the browser's. */
export function setTheme(theme?: Look['theme']): void {
  agents = theme;
  const wishes = [theme, new URLSearchParams(location.search).get('theme')];
  root.dataset.theme =
    wishes.find((wish) => wish === 'light' || wish === 'dark') ?? (prefersDark.matches ? 'dark' : 'light');
  document
    .querySelector('meta[name="theme-color"]')
    ?.setAttribute('content', getComputedStyle(root).getPropertyValue('--bg'));
  prefersDark.onchange = () => setTheme(agents);
  themeChanges.dispatchEvent(new Event('change'));
}
