import { z } from 'zod';
import type { Upload } from '../../agents/definitions.ts';
import { DocumentView } from '../../protocol/api/agents.ts';
import { DOCUMENT_MEGABYTES } from '../../protocol/uploads.ts';
import { Base64, endpoint, iso } from './endpoint.ts';

const FileName = z
  .string()
  .normalize()
  .refine((name) => /^[^\p{Cc}/\\:*?"<>|.][^\p{Cc}/\\:*?"<>|]*$/u.test(name), 'Not a plain file name')
  .refine((name) => Buffer.byteLength(name) <= 200, 'Longer than 200 bytes')
  .describe('Its ending says what kind it is. Visitors see it among the sources.');

export const documentEndpoints = [
  endpoint({
    route: 'GET /v1/agents/{id}/documents',
    summary: 'List the documents that were uploaded to an agent',
    data: z.array(DocumentView),
    handle: async ({ agents, id }) =>
      agents.profile(id) ? [] : (await agents.definition(id)).uploads.map(viewOf),
  }),
  endpoint({
    route: 'POST /v1/agents/{id}/documents',
    summary: 'Give an agent a document to answer from',
    body: z.object({ name: FileName, content: Base64 }),
    file: { key: 'content', megabytes: DOCUMENT_MEGABYTES },
    data: DocumentView,
    handle: async ({ editor, id, body, signal }) =>
      viewOf(await editor.addUpload(id, body.name, body.content, signal)),
  }),
  endpoint({
    route: 'DELETE /v1/agents/{id}/documents/{item}',
    summary: 'Delete a document',
    handle: ({ editor, id, item }) => editor.removeUpload(id, item),
  }),
];

function viewOf({ id, name, bytes, createdAt }: Upload): DocumentView {
  return { id, name, bytes, created_at: iso(createdAt) };
}
