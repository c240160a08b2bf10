import { assetContext } from '../../src/assets/context.ts';
import type { AssetContext } from '../../src/assets/types.ts';
import { progressBars } from '../../src/cli/progress.ts';
import { outboundSocket } from '../../src/network/socket.ts';

/** The user's own cache and the real hub, so that tests download each model once. */
export function testAssets(overrides: Partial<AssetContext> = {}): AssetContext {
  const context = assetContext({
    env: process.env,
    fetch,
    openSocket: outboundSocket,
    warn: (message) => console.warn(message),
    task: progressBars(process.stderr),
    signal: new AbortController().signal,
  });
  return { ...context, ...overrides };
}
