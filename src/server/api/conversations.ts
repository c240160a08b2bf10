import { setImmediate as breathe } from 'node:timers/promises';
import { z } from 'zod';
import { noSuch } from '../../base/errors.ts';
import type { Flow } from '../../base/flow.ts';
import { readLog } from '../../history/log.ts';
import { timeline } from '../../history/timeline.ts';
import { pageOf } from '../../protocol/api/common.ts';
import { ConversationView, Turn } from '../../protocol/api/conversations.ts';
import { visitorKey } from '../../sessions/spec.ts';
import { type ConversationSummary, visitorOf } from '../../store/archive.ts';
import type { Conversations } from '../../store/conversations.ts';
import { type Call, endpoint, iso } from './endpoint.ts';
import { limit } from './paging.ts';
import { streamedJson, withFile } from './streamed.ts';

const READ_AT_ONCE = 500;

export const conversationEndpoints = [
  endpoint({
    route: 'GET /v1/conversations/{id}',
    summary: 'Read a conversation',
    data: ConversationView,
    handle: find,
  }),
  endpoint({
    route: 'GET /v1/conversations/{id}/transcript',
    summary: 'Read its turns, oldest first, with their tool calls and times',
    query: z.object({ limit: limit(200), after: z.coerce.number().int().min(0).max(1e9).default(0) }),
    answer: pageOf(Turn),
    async handle(call) {
      const { limit, after } = call.query;
      const entries = readLog(call.runtime.store.conversations, (await find(call)).id, after);
      const { turns, next } = await timeline(paced(entries), limit, after === 0);
      return { data: turns, next: next?.toString() };
    },
  }),
  endpoint({
    route: 'GET /v1/conversations/{id}/export',
    summary: 'Download all that is stored of it: `conversation`, `entries` and `blobs`',
    gives: 'application/json',
    async handle(call) {
      const view = await find(call);
      return streamedJson(call.c, exported(call.runtime.store.conversations, view), {
        'Content-Disposition': `attachment; filename="conversation-${view.id}.json"`,
      });
    },
  }),
  endpoint({
    route: 'DELETE /v1/conversations/{id}',
    summary: 'Erase a conversation, and end it first if it is live',
    async handle(call) {
      const { id } = await find(call);
      const { store } = call.runtime;
      await call.sessions.stop([id]);
      await store.archive.erase(id);
      await store.scrub();
    },
  }),
  endpoint({
    route: 'DELETE /v1/visitors/{id}',
    summary: 'Erase all that is held about a visitor, and end their live sessions first',
    async handle({ runtime: { store, vault }, sessions, id: visitor }) {
      for (;;) {
        const ids = (await store.archive.list({ visitor, limit: READ_AT_ONCE })).map(({ id }) => id);
        if (ids.length === 0) break;
        await sessions.stop(ids);
        for (const id of ids) await store.archive.erase(id);
      }
      await store.usage.forget(await visitorKey(visitor, vault));
      await store.scrub();
    },
  }),
];

async function find({ runtime, id }: Call): Promise<ConversationView> {
  const summary = await runtime.store.archive.find(id);
  if (!summary) throw noSuch('conversation', 'GET /v1/conversations lists them.');
  return viewOf(summary);
}

export function viewOf(summary: ConversationSummary): ConversationView {
  const { id, agent, role, title, turns, session, person, analysis, analysisError, startedAt, activeAt } =
    summary;
  return {
    id,
    agent_id: agent,
    role,
    visitor: visitorOf(summary),
    title,
    turns,
    live: session !== null,
    connected: session !== null && summary.aloneSince === null,
    trial: summary.isTrial === 1,
    avatar: summary.faceId && summary.faceName ? { id: summary.faceId, name: summary.faceName } : undefined,
    person: person ?? undefined,
    analysis: analysis === null ? undefined : JSON.parse(analysis),
    analysis_error: analysisError ?? undefined,
    started_at: iso(startedAt),
    active_at: iso(activeAt),
  };
}

/** SQLite answers without leaving the thread, so a long read must make way for live conversations. */
async function* paced<Item>(items: Flow<Item>): Flow<Item> {
  let count = 0;
  for await (const item of items) {
    yield item;
    if (++count % READ_AT_ONCE === 0) await breathe();
  }
}

/** It is written a piece at a time, since a log may not fit in memory. */
async function* exported(store: Conversations, conversation: ConversationView): Flow<string> {
  yield `{"conversation":${JSON.stringify(conversation)},\n"entries":[`;
  let comma = '';
  for await (const entry of store.read(conversation.id, 0)) {
    yield `${comma}\n${JSON.stringify({ ...entry, at: iso(entry.at) })}`;
    comma = ',';
  }
  yield '],\n"blobs":[';
  comma = '';
  for await (const { id, mediaType, data } of store.blobs(conversation.id)) {
    yield `${comma}\n`;
    yield* withFile({ id, media_type: mediaType }, 'base64', data);
    comma = ',';
  }
  yield ']}\n';
}
