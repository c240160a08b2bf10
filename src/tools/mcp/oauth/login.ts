import {
  assertSecureTokenEndpoint,
  exchangeAuthorization,
  type OAuthClientInformationMixed,
  type OAuthServerInfo,
  registerClient,
  startAuthorization,
  validateAuthorizationResponseIssuer,
} from '@modelcontextprotocol/client';
import { until } from '../../../base/abort.ts';
import { CompereError, usageError } from '../../../base/errors.ts';
import type { Fetch } from '../../../base/http.ts';
import type { HttpTransport, OAuthSettings, ServerEntry } from '../../../config/agent.ts';
import type { Vault } from '../../../store/vault.ts';
import { withDeadline } from '../deadline.ts';
import { excerpt } from '../faults.ts';
import { KnownServer, labelOf, type McpRuntime, type McpServices, servicesFor } from '../known-server.ts';
import { type Account, type Authority, accountName, type Challenge, scopesOf } from './account.ts';
import { type Callback, listenForCallback } from './callback.ts';
import { challengeOf, discover, oauthFetch, scopeToAsk, tokenRequest, tokensOf } from './grants.ts';

const LOGIN_LIMIT_MS = 600_000;

interface LoginOptions {
  /** Sends the person to the authorization server's page. */
  visit(url: string): void | Promise<void>;
  signal: AbortSignal;
}

/** Gets tokens for a server and keeps them in the vault. Only the command line calls this. */
export async function login(entry: ServerEntry, host: McpRuntime, options: LoginOptions) {
  const services = servicesFor(entry, host);
  const transport = oauthTransport(entry);
  const name = accountName(transport);
  const { vault } = services;
  const read = async () => ((await vault.get(name)) ?? {}) as Account;
  const server = new KnownServer(entry, services);
  try {
    if (transport.oauth?.grant === 'client_credentials') await (await server.connect(options.signal)).close();
    else {
      const challenge = await provokeChallenge(entry, services, options.signal);
      const account = await authorize(transport, challenge, await read(), services, options);
      await vault.locked(name, () => vault.put(name, account));
    }
  } catch (error) {
    throw options.signal.aborted ? options.signal.reason : server.publish(error);
  }
  const { authority } = await read();
  if (!authority) throw noLoginNeeded();
  return { issuer: authority.issuer, scope: authority.scope };
}

/** Forgets a server's tokens and registration. Says whether there were any. */
export function logout(entry: ServerEntry, vault: Vault): Promise<boolean> {
  const name = accountName(oauthTransport(entry));
  return vault.locked(name, async () => {
    // What cannot be decrypted must still be removable.
    const had = await vault
      .get(name)
      .then((account) => Boolean((account as Account | undefined)?.tokens), Boolean);
    await vault.delete(name);
    return had;
  });
}

function oauthTransport(entry: ServerEntry): HttpTransport {
  const { transport, origin } = entry;
  if (transport.kind === 'http' && origin === 'operator') return transport;
  throw usageError(
    `${labelOf(entry)} has no login.`,
    'Only a server that you configured with a `url` has one.',
  );
}

function noLoginNeeded(): CompereError {
  return new CompereError('failed', 'The server does not ask for a login.');
}

/** Connects without a token, to hear what the server asks for. Undefined if it lets us in. */
async function provokeChallenge(entry: ServerEntry, services: McpServices, signal: AbortSignal) {
  const transport = oauthTransport(entry);
  if (Object.keys(transport.headers).some((name) => /^authorization$/i.test(name))) {
    throw usageError(
      `${labelOf(entry)} has a token of its own, so a login would not be used.`,
      'Remove the token first.',
    );
  }
  let challenge: Challenge | undefined;
  const fetch: Fetch = async (input, init) => {
    const response = await services.fetch(input, init);
    if (response.status === 401) challenge = challengeOf(response);
    return response;
  };
  // An entry from the network uses no stored token.
  const stranger = new KnownServer({ ...entry, origin: 'network' }, { ...services, fetch, warn() {} });
  try {
    await (await stranger.connect(signal)).close();
  } catch (error) {
    if (!challenge) throw error;
  }
  return challenge;
}

async function authorize(
  transport: HttpTransport,
  provoked: Challenge | undefined,
  account: Account,
  services: McpServices,
  { visit, signal }: LoginOptions,
): Promise<Account> {
  const challenge = provoked ?? account.challenge ?? {};
  const { issuer, server } = await until(discover(transport, challenge, account, services), signal);
  const metadata = server.authorizationServerMetadata;
  if (!metadata && !provoked && !account.challenge) throw noLoginNeeded();
  if (!metadata?.code_challenge_methods_supported?.includes('S256')) {
    throw new CompereError(
      'refused',
      `${issuer} does not say that it checks PKCE, so a stolen login code might work there.`,
      {
        remedy:
          'Have its operator list S256 in its `code_challenge_methods_supported`, or give the entry a token.',
      },
    );
  }
  const earlier = account.authority?.issuer === issuer ? account.authority : undefined;
  const scopes = scopesOf(
    ...scopeToAsk(transport.oauth?.scope, server, challenge),
    earlier?.scope,
    account.challenge?.scope,
  );
  if (scopes.length > 0 && metadata.scopes_supported?.includes('offline_access'))
    scopes.push('offline_access');
  const scope = scopesOf(...scopes).join(' ') || undefined;

  const callback = await listenForCallback();
  try {
    // A registration whose tokens died may have died with them.
    const registered = account.tokens && earlier?.redirectUrl === callback.url ? earlier.client : undefined;
    const client =
      configuredClient(transport.oauth, server) ??
      registered ??
      (await register(server, callback, scope, services));
    const authority: Authority = { issuer, server, client, scope, redirectUrl: callback.url };
    const request = tokenRequest(authority, services);
    const { authorizationUrl, codeVerifier } = await startAuthorization(server.authorizationServerUrl, {
      ...request,
      redirectUrl: callback.url,
      state: callback.state,
      scope,
    });
    if (!isSafePage(authorizationUrl))
      throw new CompereError('refused', 'The login page is not served over HTTPS.');
    await visit(authorizationUrl.href);
    const answer = await withDeadline(services.clock, LOGIN_LIMIT_MS, signal, (timed) =>
      until(callback.received, timed),
    ).catch(() => {
      throw new CompereError('timeout', 'Nobody logged in within ten minutes.');
    });
    const issued = await exchangeAuthorization(server.authorizationServerUrl, {
      ...request,
      ...readAnswer(answer, server),
      codeVerifier,
      redirectUri: callback.url,
    });
    return { authority, tokens: tokensOf(issued, services.clock) };
  } finally {
    callback.close();
  }
}

function isSafePage(url: URL): boolean {
  try {
    return /^https?:$/.test(assertSecureTokenEndpoint(url).protocol);
  } catch {
    return false;
  }
}

function configuredClient(
  oauth: OAuthSettings | undefined,
  server: OAuthServerInfo,
): OAuthClientInformationMixed | undefined {
  if (oauth?.clientId) return { client_id: oauth.clientId, client_secret: oauth.clientSecret };
  const takesDocuments = server.authorizationServerMetadata?.client_id_metadata_document_supported;
  return takesDocuments && oauth?.clientMetadataUrl ? { client_id: oauth.clientMetadataUrl } : undefined;
}

function register(
  server: OAuthServerInfo,
  callback: Callback,
  scope: string | undefined,
  services: McpServices,
) {
  const metadata = server.authorizationServerMetadata;
  if (metadata && !metadata.registration_endpoint) {
    throw new CompereError('refused', 'The authorization server does not let clients register themselves.', {
      remedy: `Register one with the redirect URL ${callback.url}, and give its id under the entry's \`oauth\`.`,
    });
  }
  const isPublic = metadata?.token_endpoint_auth_methods_supported?.includes('none');
  return registerClient(server.authorizationServerUrl, {
    metadata,
    scope,
    fetchFn: oauthFetch(services),
    clientMetadata: {
      client_name: 'Compere',
      application_type: 'native',
      redirect_uris: [callback.url],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      ...(isPublic && { token_endpoint_auth_method: 'none' }),
    },
  });
}

/** The issuer is checked first, since not even an error from the wrong one is to be believed. */
function readAnswer(answer: URLSearchParams, { authorizationServerMetadata: metadata }: OAuthServerInfo) {
  const iss = answer.get('iss') ?? undefined;
  validateAuthorizationResponseIssuer({
    iss,
    expectedIssuer: metadata?.issuer,
    issParameterSupported: metadata?.authorization_response_iss_parameter_supported === true,
  });
  const authorizationCode = answer.get('code');
  if (authorizationCode) return { authorizationCode, iss };
  const why = answer.get('error_description') ?? answer.get('error') ?? 'no reason was given';
  throw new CompereError('unauthorized', `The login was refused: ${excerpt(why)}.`);
}
