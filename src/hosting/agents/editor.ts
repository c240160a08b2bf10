import { randomUUID } from 'node:crypto';
import type { Host } from '../../app/host.ts';
import type { Ms } from '../../base/clock.ts';
import { CompereError, noSuch, usageError } from '../../base/errors.ts';
import { checkPublishable } from '../../config/served.ts';
import type { Sessions } from '../sessions/sessions.ts';
import type { Agents } from './agents.ts';
import type { Contents, Definition, Upload } from './definitions.ts';
import type { Doors } from './doors.ts';
import type { Link, Links } from './links.ts';

const MOST_UPLOADS = 200;

interface Parts {
  host: Host;
  agents: Agents;
  links: Links;
  doors: Doors;
  sessions: Sessions;
}

/** Every change to an agent, its documents or its links. Nothing is stored that could not be run. */
export class Editor {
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

  /** Sessions that are running keep the agent as it was. */
  async update(id: string, change: (stored: Definition) => Partial<Contents>): Promise<Definition> {
    const { agents, links, doors } = this.#parts;
    for (;;) {
      const stored = await this.#editable(id);
      const draft = { ...stored, ...change(stored) };
      const agent = await agents.build(draft);
      if ((await links.shared(id)).has(id)) checkPublishable(agent, 'With its share link, the agent');
      const saved = await agents.definitions.save(draft);
      if (!saved) continue;
      await doors.changed(id);
      return saved;
    }
  }

  async remove(id: string): Promise<void> {
    const { host, doors } = this.#parts;
    const { uploads } = await this.#editable(id);
    await host.store.agents.remove(id);
    await this.#stopSessions({ agent: id });
    for (const upload of uploads) await host.store.folders.remove('documents', upload.id);
    await doors.changed(id);
  }

  async addUpload(id: string, name: string, data: Uint8Array): Promise<Upload> {
    const { store, clock, assets } = this.#parts.host;
    await this.#editable(id);
    const { checkDocument, MOST_PASSAGES } = await import('../../retrieval/documents/shelf.ts');
    const { passages } = await checkDocument(name, data, assets.signal);
    const upload = { id: randomUUID(), name, bytes: data.length, passages, createdAt: clock.now() };
    const add = ({ uploads }: Definition) => {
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
    await store.folders.add('documents', upload.id, { [name]: data });
    await this.update(id, add).catch(async (error) => {
      // After an outage it is not known whether the agent now refers to it.
      if (!error.retryable) await store.folders.remove('documents', upload.id);
      throw error;
    });
    return upload;
  }

  async removeUpload(id: string, upload: string): Promise<void> {
    const remove = ({ uploads }: Definition) => {
      const others = uploads.filter((other) => other.id !== upload);
      if (others.length === uploads.length) throw noSuch('document', "List the agent's documents.");
      return { uploads: others };
    };
    await this.update(id, remove);
    await this.#parts.host.store.folders.remove('documents', upload);
  }

  async share(id: string, label: string | undefined, lifetime: Ms | undefined): Promise<Link> {
    const { agents, links, doors } = this.#parts;
    checkPublishable(await agents.get(id), 'With a share link, the agent');
    const link = await links.create(id, label, lifetime);
    await doors.changed(id);
    return link;
  }

  /** The sessions that came by it end too. */
  async revoke({ hash, agent }: Link): Promise<void> {
    const { host, doors } = this.#parts;
    await host.store.links.revoke(hash, host.clock.now());
    await this.#stopSessions({ link: hash });
    await doors.changed(agent);
  }

  async #stopSessions(where: Parameters<Sessions['list']>[0]): Promise<void> {
    const { sessions } = this.#parts;
    await sessions.stop((await sessions.list(where)).map(({ id }) => id));
  }

  #editable(id: string): Promise<Definition> {
    const { agents } = this.#parts;
    if (!agents.profile(id)) return agents.definition(id);
    throw new CompereError('conflict', `"${id}" is a profile in the server's config.`, {
      remedy: 'Edit that file and restart, or make an agent through the API.',
    });
  }
}
