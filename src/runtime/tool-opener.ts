import type { Agent, ServerEntry, WebhookEntry } from '../config/agent.ts';
import type { Listing } from '../tools/catalogue.ts';
import type { McpPool } from '../tools/mcp/pool.ts';
import { policyOf } from '../tools/source.ts';
import { type WebhookContext, webhookSource } from '../tools/webhook.ts';
import type { Network } from './network.ts';

/**
 * Returns a function that opens an agent's servers and webhooks for one conversation. When it is called
 * again with a changed agent, an entry that still leads to the same place keeps its connection.
 */
export function toolOpener(
  { pool, network }: { pool: McpPool; network: Network },
  context: Omit<WebhookContext, 'fetch'>,
): (agent: Agent) => Listing[] {
  const open = (entry: ServerEntry | WebhookEntry): Listing => {
    if ('transport' in entry) return { source: pool.open(entry), label: entry.name };
    const fetch = network.fetchFor(entry.origin, entry.url);
    return { source: webhookSource(entry, { ...context, fetch }), label: 'webhook' };
  };
  let opened: { key: string; listing: Listing }[] = [];

  return ({ servers, webhooks }) => {
    const earlier = new Set(opened);
    opened = [...servers, ...webhooks].map((entry) => {
      const policy = policyOf(entry);
      const key = JSON.stringify(
        Object.entries(entry).filter(([name]) => name === 'origin' || !(name in policy)),
      );
      const kept = [...earlier].find((each) => each.key === key);
      if (!kept) return { key, listing: open(entry) };
      earlier.delete(kept);
      kept.listing.source.policy = policy;
      return kept;
    });
    return opened.map(({ listing }) => listing);
  };
}
