import { z } from 'zod';
import type { AgentSource } from '../../agents/registry.ts';
import { CompereError, noSuch, usageError } from '../../base/errors.ts';
import { requestField } from '../../config/requests.ts';
import { readVisitor, VisitorOptions } from '../../config/visitor.ts';
import { unmasked } from '../../config/write-only.ts';
import { SessionInfo, SessionProfile, StartedSession } from '../../protocol/api/sessions.ts';
import { MAX_SAID_LENGTH } from '../../protocol/commands.ts';
import { type Session, unseal } from '../../sessions/session.ts';
import { tidied, withoutNulls, withProfile } from './agent-bodies.ts';
import { FACE_MODELS } from './avatars.ts';
import { parseBounded } from './body.ts';
import { type Call, endpoint, Id } from './endpoint.ts';

const Start = withProfile(
  {
    agent_id: Id.optional().describe('An agent to use as it is, in place of the keys of a profile.'),
    trial: z
      .boolean()
      .optional()
      .describe('You are trying the agent: it is not counted, capped or analysed.'),
    tools: z
      .union([z.string(), z.array(z.unknown())])
      .nullish()
      .describe('MCP servers: a JSON array, or a string that holds one.'),
  },
  VisitorOptions.schema,
);

export const sessionEndpoints = [
  endpoint({
    route: 'POST /v1/interactive/start_session',
    summary: "Start a visitor's session. What is left out comes from the default profile",
    body: Start,
    data: StartedSession,
    async handle({ agents, sessions, body, url, warn, warnings }) {
      const { source, aboutVisitor } = divided(body);
      const agent = await agents.resolve(source, warn);
      const visitor = readVisitor(requestField(aboutVisitor, warn), agent);
      const { token, session } = await sessions.start(agent, {
        startedBy: 'api',
        role: 'visitor',
        isTrial: body.trial || undefined,
        source,
        visitor,
      });
      return { session: session.info, session_token: token, url: `${url}/c/${token}`, warnings };
    },
  }),
  endpoint({
    route: 'GET /v1/interactive/list',
    summary: 'List the live sessions of all nodes',
    data: z.array(SessionInfo),
    handle: async ({ sessions }) => (await sessions.list()).map(({ info }) => info),
  }),
  endpoint({
    route: 'POST /v1/interactive/stop_sessions',
    summary: 'End sessions',
    body: z.object({ session_ids: z.array(Id).max(1000).nullable() }),
    data: z.object({ stopped_sessions: z.array(z.string()) }),
    handle: async ({ sessions, body }) => ({ stopped_sessions: await sessions.stop(body.session_ids ?? []) }),
  }),
  endpoint({
    route: 'GET /v1/interactive/session/{id}/profile',
    summary: 'Get the link of a session that the API started',
    data: SessionProfile,
    async handle(call) {
      const session = await find(call);
      const { token } = await unseal(session, call.runtime.vault);
      if (!token)
        throw new CompereError('conflict', 'The API did not start this session, so its token is not kept.');
      const avatar = { ...session.info.avatar, supported_interactive_models: FACE_MODELS };
      return { session_id: session.id, session_token: token, url: `${call.url}/c/${token}`, avatar };
    },
  }),
  endpoint({
    route: 'POST /v1/interactive/session/{id}/say',
    summary: 'Have the presenter say these words. The model is not told of them',
    body: z.object({ text: z.string().trim().min(1).max(MAX_SAID_LENGTH) }),
    async handle(call) {
      if (await call.sessions.say((await find(call)).id, call.body.text)) return;
      throw new CompereError('conflict', 'Nobody is connected to this session.', {
        remedy: 'Open its link first.',
      });
    },
  }),
];

/** Parts a body into what names the agent, and what is said of the visitor. */
function divided({ agent_id, tools, trial: _, ...rest }: z.infer<typeof Start>): {
  source: AgentSource;
  aboutVisitor: object;
} {
  const list = typeof tools === 'string' && tools.trim() ? parseBounded(tools) : tools || null;
  if (list !== null && !Array.isArray(list)) {
    throw usageError(
      'tools does not hold a JSON array.',
      'Write it like [{"url": "https://example.com/mcp"}].',
    );
  }
  const { visitor, secrets, ...profile } = withoutNulls(tidied(list ? { ...rest, tools: list } : rest));
  // No secret is stored for a session, so a mask is refused.
  if (agent_id === undefined)
    return { source: { request: unmasked(profile, {}) }, aboutVisitor: { visitor, secrets } };
  const { variables, language, time_zone, ...others } = profile;
  const [other] = Object.keys(others);
  if (other === undefined)
    return {
      source: { agent: agent_id },
      aboutVisitor: { visitor, secrets, variables, language, time_zone },
    };
  throw usageError(
    `agent_id comes with other keys, such as "${other.replace(/\W.*/s, '').slice(0, 80)}", which would have no effect.`,
    'Beside it, give only visitor, variables, secrets, language and time_zone.',
  );
}

async function find({ sessions, id }: Call): Promise<Session> {
  const session = await sessions.byId(id);
  if (!session) throw noSuch('live session', 'GET /v1/interactive/list lists them.');
  return session;
}
