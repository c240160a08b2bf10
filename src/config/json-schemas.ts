import { z } from 'zod';
import type { JsonObject } from '../base/json.ts';
import { ConfigFile } from './profiles.ts';
import { ServerFileSchema } from './servers.ts';
import { SettingsFileSchema } from './settings.ts';

const FILES = {
  'config.schema.json': ConfigFile.schema.meta({ title: "Compere's config.yml" }),
  'settings.schema.json': SettingsFileSchema.meta({ title: "A file for Compere's --settings" }),
  'mcp-config.schema.json': ServerFileSchema.meta({ title: "A file for Compere's --mcp-config" }),
};

/** What `schema/` holds for editors, by file name. */
export function jsonSchemas(): [string, JsonObject][] {
  return Object.entries(FILES).map(([file, schema]) => [
    file,
    z.toJSONSchema(schema, { target: 'draft-7', io: 'input' }),
  ]);
}
