import type { Section } from '../passages.ts';

export type Line = string | { level: number; title: string };

/** The text under each heading, with the headings that lead to it as its place. */
export function outlined(lines: readonly Line[]): Section[] {
  const sections: Section[] = [];
  let headings: Exclude<Line, string>[] = [];
  let body: string[] = [];
  const end = (nextLevel: number) => {
    const last = headings.at(-1);
    // A heading with nothing under it is in no other section's place, and may be a fact itself.
    const text = body.join('\n').trim() || (last && nextLevel <= last.level ? last.title : '');
    if (text) sections.push({ place: headings.map(({ title }) => title).join(' > ') || undefined, text });
    body = [];
  };
  for (const line of lines) {
    if (typeof line === 'string') body.push(line);
    else if (line.title) {
      end(line.level);
      headings = [...headings.filter(({ level }) => level < line.level), line];
    }
  }
  end(0);
  return sections;
}
