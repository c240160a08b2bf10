import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { httpMock } from './mcp.ts';

/** An authorization server whose refresh tokens work once. Using one again revokes everything. */
export async function authorizationServer() {
  const state = {
    issuer: '',
    /** The scopes of each live access token. */
    access: new Map<string, string>(),
    refresh: new Map<string, string>(),
    grants: [] as string[],
    registrations: 0,
    down: false,
    denies: false,
    pkce: ['S256'] as string[] | undefined,
  };
  const codes = new Map<string, URLSearchParams>();

  function issue(scope: string) {
    const tokens = { access_token: `access-${randomUUID()}`, refresh_token: `refresh-${randomUUID()}` };
    state.access.set(tokens.access_token, scope);
    state.refresh.set(tokens.refresh_token, scope);
    return { ...tokens, token_type: 'Bearer', expires_in: 3600 };
  }

  async function token(form: URLSearchParams, authorization?: string) {
    const grant = form.get('grant_type')!;
    state.grants.push(grant);
    if (grant === 'client_credentials') {
      const known = authorization === `Basic ${btoa('robot:robot-secret')}`;
      return known ? issue(form.get('scope') ?? '') : { error: 'invalid_client' };
    }
    if (grant === 'authorization_code') {
      const asked = codes.get(form.get('code')!);
      const proof = createHash('sha256').update(form.get('code_verifier')!).digest('base64url');
      return asked?.get('code_challenge') === proof
        ? issue(asked.get('scope') ?? '')
        : { error: 'invalid_grant' };
    }
    const scope = state.refresh.get(form.get('refresh_token')!);
    state.refresh.delete(form.get('refresh_token')!);
    await delay(50);
    if (scope !== undefined) return issue(scope);
    state.access.clear();
    state.refresh.clear();
    return { error: 'invalid_grant' };
  }

  const server = createServer(async (request, response) => {
    const { issuer } = state;
    const { pathname, searchParams } = new URL(request.url!, issuer);
    const body = await text(request);
    const answer = (value: any) =>
      response
        .writeHead(value.error ? 400 : 200, { 'content-type': 'application/json' })
        .end(JSON.stringify(value));
    if (state.down) return response.writeHead(503).end();
    if (pathname === '/token')
      return answer(await token(new URLSearchParams(body), request.headers.authorization));
    if (pathname === '/register')
      return answer({ ...JSON.parse(body), client_id: `client-${++state.registrations}` });
    if (pathname === '/authorize') {
      const code = randomUUID();
      codes.set(code, searchParams);
      const outcome = state.denies ? { error: 'access_denied' } : { code };
      const query = new URLSearchParams({ ...outcome, state: searchParams.get('state'), iss: issuer } as any);
      return response.writeHead(302, { location: `${searchParams.get('redirect_uri')}?${query}` }).end();
    }
    answer({
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      registration_endpoint: `${issuer}/register`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: state.pkce,
      authorization_response_iss_parameter_supported: true,
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  state.issuer = `http://127.0.0.1:${(server.address() as any).port}`;
  return state;
}

/** The mock MCP server behind OAuth. It wants the scope `read`, and `write` too for the tool `count`. */
export async function protectedMock(options = {}, settings = {}) {
  const trusted = { authority: await authorizationServer() };
  function guard(request: any, response: any, body: any) {
    const origin = `http://${request.headers.host}`;
    if (request.url === '/resource') {
      return response.end(
        JSON.stringify({ resource: origin, authorization_servers: [trusted.authority.issuer] }),
      );
    }
    const scopes = trusted.authority.access.get(request.headers.authorization?.slice('Bearer '.length));
    const refuse = (status: number, why: string) =>
      response
        .writeHead(status, { 'www-authenticate': `Bearer ${why}, resource_metadata="${origin}/resource"` })
        .end();
    if (scopes === undefined) return refuse(401, 'scope="read"');
    return (
      body?.params?.name === 'count' &&
      !scopes.includes('write') &&
      refuse(403, 'error="insufficient_scope", scope="write"')
    );
  }
  return Object.assign(trusted, await httpMock({ ...options, guard }, { name: 'shop', ...settings }));
}

/** Plays the browser. */
export async function visit(url: string) {
  await (await fetch(url)).text();
}
