import { text } from 'node:stream/consumers';
import { type Context, Hono } from 'hono';
import { CompereError } from '../base/errors.ts';
import { atMost } from '../base/flow.ts';
import { hasMoreValuesThan, parseJson } from '../base/json.ts';
import {
  APPS_PATH,
  AppDomains,
  AppPage,
  AppRequest,
  MAX_APP_REQUEST_BYTES,
  SANDBOX_PATH,
} from '../protocol/apps.ts';
import { streamedJson } from './api/streamed.ts';
import { checkDomains, sandboxPolicy } from './app-sandbox.ts';
import { SANDBOX_PAGE } from './app-sandbox-page.ts';
import type { Env, Site } from './site.ts';

const MOST_VALUES = 20_000;
/** Their answers may be large. So may a call's, but that may wait long for approval, and has limits of its own. */
const DOWNLOADS: AppRequest['type'][] = ['get_call', 'get_page', 'read_resource'];

/** What the page needs to host MCP Apps. Mount it at the root. */
export function appRoutes({ node: { sessions }, downloads }: Site) {
  const app = new Hono<Env>();

  app.get(SANDBOX_PATH, (c) => {
    const declared = AppDomains.safeParse(parseJson(c.req.query('domains') ?? '{}'));
    if (!declared.success) return c.json({ detail: '`domains` must be a JSON object.' }, 400);
    const policy = sandboxPolicy(declared.data, ownAddresses(c));
    return c.html(SANDBOX_PAGE, 200, { 'Content-Security-Policy': policy, 'Cache-Control': 'no-store' });
  });

  app.post(`/c/:token/${APPS_PATH}`, async (c) => {
    const { session } = c.var;
    if (!session) return c.json({ detail: 'The conversation has ended.' }, 404);
    // The socket must stay open for the refusal.
    const chunks = c.env.incoming.iterator({ destroyOnReturn: false });
    const sent = await text(atMost(MAX_APP_REQUEST_BYTES, chunks, RangeError)).catch(() => undefined);
    const body = parseJson(sent ?? '');
    if (sent === undefined || hasMoreValuesThan(MOST_VALUES, body)) {
      const detail = `An app's request may have ${MAX_APP_REQUEST_BYTES} bytes and ${MOST_VALUES} values.`;
      return c.json({ detail }, 413);
    }
    const request = AppRequest.safeParse(body).data;
    if (!request) return c.json({ detail: 'This is not a request that an app can make.' }, 400);
    const respond = async () => {
      const answer = await sessions.answerApp(session, request, c.req.raw.signal);
      if (request.type !== 'get_page') return streamedJson(c, [JSON.stringify(answer)]);
      const page = AppPage.parse(answer);
      return streamedJson(c, [
        JSON.stringify({ ...page, domains: checkDomains(page.domains, ownAddresses(c)) }),
      ]);
    };
    try {
      return await (DOWNLOADS.includes(request.type) ? downloads.inTurn(c, session.id, respond) : respond());
    } catch (error) {
      if (!(error instanceof CompereError) || error.retryable) throw error;
      return c.json({ detail: error.message }, error.code === 'usage' ? 400 : 409);
    }
  });
  return app;
}

/** Behind a proxy, only the page's `Origin` tells of our public address. */
function ownAddresses(c: Context<Env>): URL[] {
  const listening = `http://localhost:${c.env.incoming.socket.localPort}`;
  return [c.req.url, c.req.header('origin') ?? '', listening].flatMap((url) => URL.parse(url) ?? []);
}
