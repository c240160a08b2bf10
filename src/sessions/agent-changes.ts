import type { AgentRegistry } from '../agents/registry.ts';
import { CompereError, explain } from '../base/errors.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { LiveSession } from './live-session.ts';

/** Brings sessions up to the latest revisions of their agents. When none has changed, it costs one query. */
export async function followAgents(
  { store, warn }: Runtime,
  agents: AgentRegistry,
  sessions: LiveSession[],
): Promise<void> {
  const following = sessions.filter(({ conversation }) => conversation.agent.revision !== undefined);
  const revisions = await store.agents.revisions([
    ...new Set(following.map(({ session }) => session.row.agent)),
  ]);
  const behind = following.filter(
    ({ conversation: { agent } }) => agent.revision !== revisions.get(agent.name),
  );
  for (const id of new Set(behind.map(({ session }) => session.row.agent))) {
    const theirs = behind.filter(({ session }) => session.row.agent === id);
    try {
      const agent = await agents.get(id);
      await Promise.all(theirs.map((session) => session.follow(agent)));
    } catch (error) {
      if (!(error instanceof CompereError && ['usage', 'missing'].includes(error.code))) throw error;
      // They must not go on with what the operator may have taken away.
      if (error.code === 'usage') warn(`The sessions of ${id} cannot go on. ${explain(error)}`);
      for (const { conversation } of theirs)
        void conversation.end(error.code === 'usage' ? 'failed' : 'stopped');
    }
  }
}
