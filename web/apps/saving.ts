import type { AppBridge } from '@modelcontextprotocol/ext-apps/app-bridge';
import { MAX_SAVED_BYTES, SANDBOX_NEWS, SavedApp } from '../../src/protocol/apps.ts';
import { latestOnly, type Relay } from './relay.ts';

/** An app may save at every step of a drag, and its saves share a rate with its tool calls. */
const GAP_MS = 500;

/** Keeps the app's view state and `localStorage` on the server, and passes on what the sandbox blocked. */
export function keepState(bridge: AppBridge, relay: Relay, first: SavedApp): void {
  let saved = first;
  let sentAt = -GAP_MS;
  const send = latestOnly(async () => {
    await new Promise((resolve) => setTimeout(resolve, sentAt + GAP_MS - performance.now()));
    sentAt = performance.now();
    await relay({ type: 'save', saved });
  });

  bridge.onsetviewstate = async ({ state }) => {
    saved = { ...saved, view: state };
    await send(undefined);
    return {};
  };
  bridge.fallbackNotificationHandler = async ({ method, params }) => {
    if (method === SANDBOX_NEWS.blocked) await relay({ type: 'blocked' });
    const storage = method === SANDBOX_NEWS.stored && SavedApp.shape.storage.safeParse(params?.storage).data;
    if (!storage || new Blob([JSON.stringify(storage)]).size > MAX_SAVED_BYTES) return;
    saved = { ...saved, storage };
    await send(undefined);
  };
}
