import type { Runtime } from '../runtime/runtime.ts';
import type { Definitions } from './definitions.ts';

/** Whoever stores a document holds this until its agent refers to it. */
export const UPLOAD_LOCK = 'uploads';
/** An operator may keep folders of their own beside ours. */
const UPLOAD_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/** Removes what a process that was killed left of an upload, or of a document that it was deleting. */
export async function removeLeftovers({ store }: Runtime, definitions: Definitions): Promise<void> {
  const unused = async () => {
    const stored = (await store.folders.list('documents')).filter((id) => UPLOAD_ID.test(id));
    const agents = stored.length > 0 ? await definitions.list() : [];
    const used = new Set(agents.flatMap(({ uploads }) => uploads.map(({ id }) => id)));
    return stored.filter((id) => !used.has(id));
  };
  await store.folders.removeDrafts();
  if ((await unused()).length === 0) return;
  await store.secrets.locked(UPLOAD_LOCK, async () => {
    for (const id of await unused()) await store.folders.remove('documents', id);
  });
}

/** Drops all that this node still holds of documents that have been deleted, on any node. */
export async function forgetDeletedDocuments({ store, library, home }: Runtime): Promise<void> {
  // Listing them drops this node's copies of those that are gone.
  await store.folders.list('documents');
  await library.forgetDeleted(home);
}
