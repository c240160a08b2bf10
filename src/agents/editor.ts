import { randomUUID } from 'node:crypto';
import type { Ms } from '../base/clock.ts';
import { CompereError, noSuch, usageError } from '../base/errors.ts';
import type { Agent } from '../config/agent.ts';
import { checkPublishable } from '../config/served.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Contents, Definition, Upload } from './definitions.ts';
import { UPLOAD_LOCK } from './leftovers.ts';
import type { Link, Links } from './links.ts';
import type { AgentRegistry } from './registry.ts';

const MOST_UPLOADS = 200;

type Change = (stored: Definition) => Partial<Contents>;

interface Parts {
  runtime: Runtime;
  agents: AgentRegistry;
  links: Links;
  /** Resolves once every node, and every session of the agent, has taken the change on. */
  onChanged(id: string, agent?: Agent): Promise<void>;
  stopSessions(where: { agent: string } | { link: string }): Promise<void>;
}

/** Every change to an agent, its documents or its links. Nothing is stored that could not be run. */
export class AgentEditor {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async create(contents: Contents): Promise<Definition> {
    const { agents } = this.#parts;
    const draft = agents.definitions.draft(contents);
    await agents.build(draft);
    return (await agents.definitions.save(draft)) ?? draft;
  }

  async update(id: string, change: Change): Promise<Definition> {
    const { saved, agent } = await this.#save(id, change);
    await this.#parts.onChanged(id, agent);
    return saved;
  }

  async remove(id: string): Promise<void> {
    const { runtime, onChanged } = this.#parts;
    const { uploads } = await this.#editable(id);
    await runtime.store.agents.remove(id);
    await this.#parts.stopSessions({ agent: id });
    for (const upload of uploads) await runtime.store.folders.remove('documents', upload.id);
    await onChanged(id);
  }

  /** Nothing is added once `cancelled` has aborted. */
  async addUpload(id: string, name: string, data: Uint8Array, cancelled?: AbortSignal): Promise<Upload> {
    const { store, clock, assets } = this.#parts.runtime;
    await this.#editable(id);
    const { checkDocument, MOST_PASSAGES } = await import('../retrieval/documents/shelf.ts');
    const { passages } = await checkDocument(name, data, assets.signal);
    const upload = { id: randomUUID(), name, bytes: data.length, passages, createdAt: clock.now() };
    const add = ({ uploads }: Definition) => {
      cancelled?.throwIfAborted();
      if (uploads.some((other) => other.name === name)) {
        throw new CompereError('conflict', `The agent has a document "${name}".`, {
          remedy: 'Delete it first.',
        });
      }
      if (uploads.reduce((sum, other) => sum + other.passages, passages) > MOST_PASSAGES) {
        throw usageError(
          `With this one, the agent's documents come to more than ${MOST_PASSAGES} passages.`,
          'Delete some, or serve them through an MCP server that searches.',
        );
      }
      if (uploads.length < MOST_UPLOADS) return { uploads: [...uploads, upload] };
      throw usageError(`An agent may have ${MOST_UPLOADS} documents.`, 'Join some of them into one.');
    };
    const { agent } = await store.secrets.locked(UPLOAD_LOCK, async () => {
      await store.folders.add('documents', upload.id, { [name]: data });
      return this.#save(id, add).catch(async (error) => {
        // After an outage it is not known whether the agent now refers to it.
        if (!error.retryable) await store.folders.remove('documents', upload.id);
        throw error;
      });
    });
    await this.#parts.onChanged(id, agent);
    return upload;
  }

  async removeUpload(id: string, upload: string): Promise<void> {
    const remove = ({ uploads }: Definition) => {
      const others = uploads.filter((other) => other.id !== upload);
      if (others.length === uploads.length) throw noSuch('document', "List the agent's documents.");
      return { uploads: others };
    };
    const { agent } = await this.#save(id, remove);
    await this.#parts.runtime.store.folders.remove('documents', upload);
    await this.#parts.onChanged(id, agent);
  }

  /** Otherwise a face that was later given the same name would land on these agents unasked. */
  async forgetFace(face: string): Promise<void> {
    const without = ({ body: { avatar_id: _, ...body } }: Definition) => ({ body });
    for (const { id, body } of await this.#parts.agents.definitions.list()) {
      if (String(body.avatar_id).toLowerCase() === face) await this.update(id, without);
    }
  }

  async share(id: string, label: string | undefined, lifetime: Ms | undefined): Promise<Link> {
    const { agents, links, onChanged } = this.#parts;
    checkPublishable(await agents.get(id), 'With a share link, the agent');
    const link = await links.create(id, label, lifetime);
    await onChanged(id);
    return link;
  }

  /** The sessions that came by it end too. */
  async revoke({ hash, agent }: Link): Promise<void> {
    const { runtime, onChanged } = this.#parts;
    await runtime.store.links.revoke(hash, runtime.clock.now());
    await this.#parts.stopSessions({ link: hash });
    await onChanged(agent);
  }

  async #save(id: string, change: Change): Promise<{ saved: Definition; agent: Agent }> {
    const { agents, links } = this.#parts;
    for (;;) {
      const stored = await this.#editable(id);
      const draft = { ...stored, ...change(stored) };
      const agent = await agents.build(draft);
      if ((await links.shared(id)).has(id)) checkPublishable(agent, 'With its share link, the agent');
      const saved = await agents.definitions.save(draft);
      if (saved) return { saved, agent };
    }
  }

  #editable(id: string): Promise<Definition> {
    const { agents } = this.#parts;
    if (!agents.profile(id)) return agents.definition(id);
    throw new CompereError('conflict', `"${id}" is a profile in the server's config.`, {
      remedy: 'Edit that file and restart, or make an agent through the API.',
    });
  }
}
