import { VOICES } from '../../providers/speech/voices.ts';
import { type OutputOptions, print, table } from '../output.ts';

export function listVoices(options: OutputOptions): void {
  const data = Object.entries(VOICES).map(([id, { name, description, language, licence }]) => ({
    id,
    name,
    description,
    languages: [language],
    licence,
  }));
  const rows = data.map(({ id, languages, description }) => [id, languages.join(', '), description]);
  print(options, { data }, table([['ID', 'LANGUAGE', 'DESCRIPTION'], ...rows]));
}
