import { extname } from 'node:path';

const KINDS = {
  '.pdf': 'pdf',
  '.docx': 'docx',
  '.md': 'markdown',
  '.markdown': 'markdown',
  '.txt': 'text',
  '.csv': 'table',
  '.tsv': 'table',
  '.html': 'html',
  '.htm': 'html',
} as const;

export type Kind = (typeof KINDS)[keyof typeof KINDS];

export const EXTENSIONS = Object.keys(KINDS).join(', ');

export function kindOf(path: string): Kind | undefined {
  return Object.entries(KINDS).find(([extension]) => extension === extname(path).toLowerCase())?.[1];
}
