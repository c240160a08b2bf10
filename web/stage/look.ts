import { useLayoutEffect } from 'preact/hooks';
import { webUrl } from '../client/urls.ts';
import type { View } from '../client/view.ts';
import { setTheme } from './theme.ts';

const FILE_FONT = 'Brand';
const GENERIC_FONT = /^(?:serif|sans-serif|monospace|cursive|system-ui|ui-[a-z-]+|-apple-system)$/i;

export function titleOf(session: View['session']): string | undefined {
  return session?.look?.title ?? (session?.role === 'operator' ? 'Compere' : session?.face.name);
}

/** Gives the whole document the agent's theme, font and title. */
export function useLook(session: View['session']): void {
  const { theme, font } = session?.look ?? {};
  const title = titleOf(session);
  useLayoutEffect(() => {
    // Between two conversations, the look of the last one stays.
    if (!title) return;
    document.title = title;
    setTheme(theme);
    if (font) setFont(font);
  }, [theme, font, title]);
}

function setFont(font: string): void {
  const file = webUrl(font);
  if (file)
    document.fonts.add(new FontFace(FILE_FONT, `url(${JSON.stringify(file.href)})`, { display: 'swap' }));
  const names = file ? [FILE_FONT] : font.split(',').map((name) => name.replace(/['"]/g, '').trim());
  const families = names.map((name) => (GENERIC_FONT.test(name) ? name : JSON.stringify(name)));
  for (const variable of ['--sans', '--serif']) {
    document.documentElement.style.setProperty(variable, `${families.join(', ')}, var(--system-sans)`);
  }
}
