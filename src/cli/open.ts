import { printNote } from './output.ts';

/** The link has been printed too, so having no browser is no failure. */
export async function openInBrowser(url: string): Promise<void> {
  const { default: open } = await import('open');
  await open(url).catch(() => printNote('No browser could be opened. Open the link yourself.'));
}
