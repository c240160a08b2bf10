import {
  ClientCredentialsProvider,
  checkResourceAllowed,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  type FetchLike,
  fetchToken,
  OAuthError,
  type OAuthServerInfo,
  type OAuthTokens,
  refreshAuthorization,
} from '@modelcontextprotocol/client';
import type { Clock } from '../../../base/clock.ts';
import { CompereError } from '../../../base/errors.ts';
import type { Fetch } from '../../../base/http.ts';
import type { HttpTransport } from '../../../config/agent.ts';
import { networkFault } from '../faults.ts';
import { type Account, type Authority, type Challenge, scopesOf, type Tokens } from './account.ts';

const REQUEST_LIMIT_MS = 15_000;
/** A token is renewed this long before it expires, or half way if its life is shorter. */
const MARGIN_MS = 30_000;
const GRANT_IS_DEAD: unknown[] = ['invalid_grant', 'invalid_client', 'unauthorized_client', 'invalid_scope'];

export interface OAuthServices {
  fetch: Fetch;
  clock: Clock;
}

/** No call's signal reaches these requests: a refresh that was cut short would lose its new token. */
export function oauthFetch({ fetch }: OAuthServices): FetchLike {
  return (url, init) =>
    fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_LIMIT_MS) }).catch((error) => {
      const { code, message } = networkFault(error, url);
      throw new CompereError(code, message);
    });
}

export function challengeOf(response: Response): Challenge {
  const { scope, resourceMetadataUrl } = extractWWWAuthenticateParams(response);
  return { scope, resourceMetadataUrl: resourceMetadataUrl?.href };
}

/** Finds the authorization server that the MCP server names at present. */
export async function discover(
  transport: HttpTransport,
  { resourceMetadataUrl }: Challenge,
  { authority: earlier }: Account,
  services: OAuthServices,
): Promise<{ issuer: string; server: OAuthServerInfo }> {
  const url = new URL(transport.url);
  url.search = url.hash = '';
  // The client takes metadata that could not be had for none, and would ask the wrong host for a token.
  let outage: unknown;
  const server = await discoverOAuthServerInfo(url, {
    resourceMetadataUrl: resourceMetadataUrl ? new URL(resourceMetadataUrl) : undefined,
    async fetchFn(address, init) {
      if (outage) throw outage;
      return oauthFetch(services)(address, init).catch((error) => Promise.reject((outage = error)));
    },
  });
  const resource = server.resourceMetadata?.resource;
  if (
    resource &&
    !isPartOf(url, resource) &&
    !isPartOf(new URL(url.href.replace(/\/?$/, '/sse')), resource)
  ) {
    throw new CompereError('refused', `The server asks for a token that is meant for another: ${resource}.`);
  }
  const issuer = server.authorizationServerMetadata?.issuer ?? server.authorizationServerUrl;
  if (transport.oauth?.clientId && earlier && earlier.issuer !== issuer) {
    throw new CompereError(
      'refused',
      `The server now names ${issuer} as its issuer, not ${earlier.issuer}.`,
      {
        remedy: 'If the configured client belongs to the new one, run `compere mcp logout` for this server.',
      },
    );
  }
  return { issuer, server };
}

function isPartOf(requestedResource: URL, configuredResource: string): boolean {
  return checkResourceAllowed({ requestedResource, configuredResource });
}

/** The configured scopes, else those that the server asks for; with all that it has demanded since. */
export function scopeToAsk(
  configured: string | undefined,
  server: OAuthServerInfo,
  challenge: Challenge,
): string[] {
  return scopesOf(configured ?? challenge.scope ?? server.resourceMetadata?.scopes_supported?.join(' '));
}

/** What every request to a token endpoint needs. */
export function tokenRequest({ server, client }: Authority, services: OAuthServices) {
  return {
    metadata: server.authorizationServerMetadata,
    resource: server.resourceMetadata?.resource,
    clientInformation: client,
    fetchFn: oauthFetch(services),
  };
}

export function tokensOf(issued: OAuthTokens, clock: Clock): Tokens {
  const life = (issued.expires_in ?? 0) * 1000;
  const renewAt = life > 0 ? clock.now() + life - Math.min(MARGIN_MS, life / 2) : undefined;
  return { access: issued.access_token, refresh: issued.refresh_token, renewAt };
}

/** The account with new tokens, or with none if only a new login can bring some. */
export async function refresh(account: Account, services: OAuthServices): Promise<Account> {
  const { authority, tokens } = account;
  if (!authority || !tokens?.refresh) return account;
  try {
    const request = { ...tokenRequest(authority, services), refreshToken: tokens.refresh };
    const issued = await refreshAuthorization(authority.server.authorizationServerUrl, request);
    return { ...account, tokens: tokensOf(issued, services.clock) };
  } catch (error) {
    if (error instanceof OAuthError && GRANT_IS_DEAD.includes(error.code))
      return { ...account, tokens: undefined };
    throw error;
  }
}

export async function grantToClient(
  transport: HttpTransport,
  account: Account,
  challenge: Challenge,
  services: OAuthServices,
): Promise<Account> {
  const { clientId = '', clientSecret = '', scope: configured } = transport.oauth ?? {};
  const { issuer, server } = await discover(transport, challenge, account, services);
  const scopes = scopeToAsk(configured, server, challenge);
  const scope =
    scopesOf(...scopes, account.authority?.scope, account.challenge?.scope).join(' ') || undefined;
  const authority = { issuer, server, client: { client_id: clientId }, scope };
  const provider = new ClientCredentialsProvider({ clientId, clientSecret, expectedIssuer: issuer });
  try {
    const request = { ...tokenRequest(authority, services), scope };
    const issued = await fetchToken(provider, server.authorizationServerUrl, request);
    const { resourceMetadataUrl } = challenge;
    return { authority, tokens: tokensOf(issued, services.clock), challenge: { resourceMetadataUrl } };
  } catch (error) {
    if (!(error instanceof OAuthError) || !GRANT_IS_DEAD.includes(error.code)) throw error;
    throw new CompereError('unauthorized', `The authorization server refused the client (${error.code}).`, {
      remedy: "Check the entry's client id, secret and scope.",
    });
  }
}
