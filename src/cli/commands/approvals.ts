import { usageError } from '../../base/errors.ts';
import { withRuntime } from '../context.ts';
import { type OutputOptions, print, table } from '../output.ts';

export function listApprovals(options: OutputOptions): Promise<void> {
  return withRuntime(async ({ store }) => {
    const grants = await store.grants.list();
    const data = grants.map(({ tool, grantedAt }) => ({
      tool,
      granted_at: new Date(grantedAt).toISOString(),
    }));
    const rows = data.map(({ tool, granted_at }) => [tool, granted_at]);
    print(
      options,
      data,
      rows.length > 0 ? table([['TOOL', 'ALLOWED SINCE'], ...rows]) : 'No tool is always allowed.',
    );
  });
}

export function revokeApprovals(tools: string[], options: OutputOptions): Promise<void> {
  return withRuntime(async ({ store }) => {
    const grants = (await store.grants.list()).filter(({ tool }) => tools.includes(tool));
    const unknown = tools.find((name) => !grants.some(({ tool }) => tool === name));
    if (unknown) throw usageError(`${unknown} is not always allowed.`, 'See `compere approvals list`.');
    for (const { key } of grants) await store.grants.revoke(key);
    print(options, { revoked: tools }, `You will be asked again about ${tools.join(' and ')}.`);
  });
}
