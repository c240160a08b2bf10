import type { AppBridge } from '@modelcontextprotocol/ext-apps/app-bridge';
import { type Errand, NextErrand } from '../../src/protocol/apps.ts';
import type { Relay } from './relay.ts';

const RETRY_MS = 3000;

/** Offers the app's own tools to the model and runs its calls to them, until `signal` aborts. */
export async function runErrands(bridge: AppBridge, relay: Relay, signal: AbortSignal): Promise<void> {
  const { tools } = await bridge.listTools({}, { signal });
  while (tools.length > 0 && !signal.aborted) {
    try {
      await relay({ type: 'offer_tools', tools }, signal);
      for (;;) {
        const { errand, replaced } = NextErrand.parse(await relay({ type: 'next_errand' }, signal));
        if (replaced) return;
        if (errand) void run(errand, bridge, relay);
      }
    } catch {
      // The connection may come back, and the tools will have lapsed meanwhile.
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

async function run({ id, ...call }: Errand, bridge: AppBridge, relay: Relay): Promise<void> {
  const answer = (result: Record<string, unknown>) => relay({ type: 'errand_done', id, result });
  await bridge
    .callTool(call)
    .then(answer)
    .catch((error: Error) => answer({ isError: true, content: [{ type: 'text', text: error.message }] }))
    // The gate's deadline ends a call whose answer is lost.
    .catch(() => {});
}
