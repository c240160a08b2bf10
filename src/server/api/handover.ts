import { z } from 'zod';
import { CompereError, noSuch } from '../../base/errors.ts';
import type { PersonAction } from '../../protocol/api/conversations.ts';
import { MAX_SAID_LENGTH } from '../../protocol/commands.ts';
import { type Call, endpoint, Id } from './endpoint.ts';

const Who = z.strictObject({
  operator: Id.optional().describe(
    'Any name for whoever is acting. Only the one who took it over may reply or release.',
  ),
});

export const handoverEndpoints = [
  endpoint({
    route: 'POST /v1/conversations/{id}/takeover',
    summary: "Take the model's place. A named operator repeats this to show that they are still there",
    body: Who,
    handle: (call) => act(call, { type: 'takeover', ...call.body }),
  }),
  endpoint({
    route: 'POST /v1/conversations/{id}/reply',
    summary: 'Answer the visitor, after a takeover',
    body: Who.extend({ text: z.string().trim().min(1).max(MAX_SAID_LENGTH) }),
    handle: (call) => act(call, { type: 'reply', ...call.body }),
  }),
  endpoint({
    route: 'POST /v1/conversations/{id}/release',
    summary: 'Hand the conversation back to the model',
    body: Who,
    handle: (call) => act(call, { type: 'release', ...call.body }),
  }),
];

async function act({ sessions, runtime, id }: Call, action: PersonAction): Promise<void> {
  const session = await sessions.byId(id);
  if (session) return sessions.actAsPerson(session, action);
  if (await runtime.store.archive.find(id)) throw new CompereError('conflict', 'The conversation has ended.');
  throw noSuch('conversation', 'GET /v1/conversations lists them.');
}
