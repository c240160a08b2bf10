import { z } from 'zod';
import { CompereError } from '../../base/errors.ts';
import { VERSION } from '../../base/package.ts';
import { Settings } from '../../protocol/api/common.ts';
import { type Call, endpoint } from './endpoint.ts';

export const settingsEndpoints = [
  endpoint({
    route: 'GET /v1/settings',
    summary: "Read the server's settings",
    data: Settings,
    handle: read,
  }),
  endpoint({
    route: 'PUT /v1/settings',
    summary: 'Set how long conversations are kept. Older ones are erased within a minute',
    body: z.object({ retention_days: z.number().positive().max(36_500).nullable() }),
    data: Settings,
    async handle(call) {
      if (call.retention.fixed !== undefined) {
        throw new CompereError('conflict', 'The server was started with --retention-days.', {
          remedy: 'Change that flag, or leave it out.',
        });
      }
      await call.runtime.store.settings.put('retention_days', call.body.retention_days);
      return read(call);
    },
  }),
];

async function read({ runtime, peers, retention, url }: Call): Promise<Settings> {
  return {
    url,
    version: VERSION,
    database: runtime.store.isShared ? 'postgresql' : 'sqlite',
    nodes: (await peers.others()).length + 1,
    retention_days: await retention.days(),
    retention_is_fixed: retention.fixed !== undefined,
  };
}
