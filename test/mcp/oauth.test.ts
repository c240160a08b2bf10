import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { explain } from '../../src/base/errors.ts';
import { Vault } from '../../src/store/vault.ts';
import { login, logout } from '../../src/tools/mcp/oauth/login.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { callText, httpMock, testPool } from '../support/mcp.ts';
import { authorizationServer, protectedMock, visit } from '../support/mcp-oauth.ts';

const browser = { visit, signal: new AbortController().signal };
const echo = (source: any) => callText(source, 'echo', { message: 'hi' });
const LOGIN = /Run `compere mcp login shop`/;

async function loggedIn(poolOptions = {}) {
  const mock = await protectedMock();
  const host = await testPool(poolOptions);
  await login(mock.entry, host.services, browser);
  return { mock, ...host };
}

test.for([{}, { sse: true }])(
  'a conversation (%o) names the login, starts none, and works after one',
  async (options) => {
    const mock = await protectedMock(options);
    const { connect, services } = await testPool();
    const source = await connect(mock.entry);
    expect(source.fault).toMatch(LOGIN);
    expect(mock.authority.registrations).toBe(0);
    expect(await login(mock.entry, services, browser)).toEqual({
      issuer: mock.authority.issuer,
      scope: 'read',
    });
    expect(await echo(source)).toBe('hi');
    expect(source.secrets()).toEqual(
      expect.arrayContaining([...mock.authority.access.keys(), ...mock.authority.refresh.keys()]),
    );
  },
);

test.for([[undefined], [['plain']]])('an issuer whose PKCE methods are %j is refused', async ([methods]) => {
  const mock = await protectedMock();
  mock.authority.pkce = methods;
  await expect(login(mock.entry, (await testPool()).services, browser)).rejects.toThrow('checks PKCE');
  expect([mock.authority.registrations, mock.authority.grants]).toEqual([0, []]);
});

test('tokens are stored encrypted, under a key that only the owner can read', async () => {
  const { home } = await loggedIn();
  expect(statSync(join(home, 'secret.key')).mode & 0o777).toBe(0o600);
  for (const file of readdirSync(home).filter((name) => name.startsWith('compere.db'))) {
    expect(readFileSync(join(home, file), 'latin1')).not.toMatch(/access-|refresh-/);
  }
});

describe('a refresh', () => {
  test('is shared by all calls, conversations and pools on one home', async () => {
    const { mock, connect, home } = await loggedIn();
    const other = await testPool({ home });
    const sources = await Promise.all([connect(mock.entry), connect(mock.entry), other.connect(mock.entry)]);
    for (const round of [1, 2]) {
      mock.authority.access.clear();
      expect(await Promise.all([...sources, ...sources].map(echo))).toEqual(Array(6).fill('hi'));
      expect(mock.authority.grants.filter((grant) => grant === 'refresh_token')).toHaveLength(round);
    }
  });

  test('comes before the token expires', async () => {
    const clock = new FakeClock();
    const { mock, connect } = await loggedIn({ clock });
    const source = await connect(mock.entry);
    await clock.advance(3_590_000);
    await Promise.all([source, source, source].map(echo));
    expect(mock.authority.grants).toEqual(['authorization_code', 'refresh_token']);
    expect(mock.received('tools/call')).toHaveLength(3);
  });

  test('is saved before its token is used', async () => {
    const { mock, connect, store } = await loggedIn();
    const source = await connect(mock.entry);
    store.secrets.put = () => Promise.reject(new Error('The disk is full.'));
    mock.authority.access.clear();
    await expect(echo(source)).rejects.toThrow(/disk is full/);
    expect(mock.received('tools/call')).toHaveLength(1);
  });

  test('that fails for the moment keeps the login, and one that is refused asks for a new one', async () => {
    const { mock, connect } = await loggedIn();
    const source = await connect(mock.entry);
    mock.authority.access.clear();
    mock.authority.down = true;
    expect(await echo(source).catch(explain)).toMatch(/No token could be had.*503/);
    mock.authority.down = false;
    expect(await echo(source)).toBe('hi');
    mock.authority.access.clear();
    mock.authority.refresh.clear();
    expect(await echo(source).catch(explain)).toMatch(LOGIN);
  });
});

test('a tool that needs a wider scope gets it at the next login', async () => {
  const { mock, connect, services } = await loggedIn();
  const source = await connect(mock.entry);
  expect(await callText(source, 'count').catch(explain)).toMatch(
    /scope write\. Run `compere mcp login shop`/,
  );
  expect((await login(mock.entry, services, browser)).scope).toBe('read write');
  expect(await callText(source, 'count')).toBe('1');
});

test("an entry from the network does not get the operator's login", async () => {
  const { mock, connect } = await loggedIn();
  expect((await connect({ ...mock.entry, origin: 'network' })).fault).toMatch(/refused the credentials/);
});

test('logging out forgets the tokens', async () => {
  const { mock, connect, services } = await loggedIn();
  expect([await logout(mock.entry, services.vault), await logout(mock.entry, services.vault)]).toEqual([
    true,
    false,
  ]);
  expect((await connect(mock.entry)).fault).toMatch(LOGIN);
});

describe('a login', () => {
  test('ignores a callback with the wrong state', async () => {
    const mock = await protectedMock();
    const stray = async (url: string) => {
      const response = await fetch(`${new URL(url).searchParams.get('redirect_uri')}?code=x&state=y`);
      expect(response.status).toBe(400);
      await visit(url);
    };
    await login(mock.entry, (await testPool()).services, { ...browser, visit: stray });
    expect(mock.authority.access.size).toBe(1);
  });

  test('says when it was denied, or is not needed', async () => {
    const [mock, open, { services }] = [await protectedMock(), await httpMock(), await testPool()];
    mock.authority.denies = true;
    await expect(login(mock.entry, services, browser)).rejects.toThrow(/refused: access_denied/);
    await expect(login(open.entry, services, browser)).rejects.toThrow(/does not ask for a login/);
  });
});

describe('client credentials', () => {
  const oauth = { grant: 'client_credentials', clientId: 'robot', clientSecret: 'robot-secret' };

  test.for(['operator', 'network'])('from the %s need no person, even to widen the scope', async (origin) => {
    const mock = await protectedMock({}, { oauth, origin });
    const source = await (await testPool()).connect(mock.entry);
    expect(await callText(source, 'count')).toBe('1');
    expect([...mock.authority.access.values()]).toEqual(['read', 'write read']);
  });

  test('that are wrong are named as the cause', async () => {
    const mock = await protectedMock({}, { oauth: { ...oauth, clientSecret: 'wrong-secret' } });
    expect((await (await testPool()).connect(mock.entry)).fault).toMatch(
      /refused the client \(invalid_client\)/,
    );
  });

  test('are sent nowhere while the metadata that names the issuer cannot be had', async () => {
    const guard = (request: any, response: any) =>
      request.url === '/mcp'
        ? response.writeHead(401).end()
        : request.url.includes('protected-resource') && request.socket.destroy();
    const mock = await httpMock({ guard }, { oauth });
    expect((await (await testPool()).connect(mock.entry)).fault).toMatch(/No token could be had.*broke/);
    expect(mock.requests.map(({ url }) => url)).not.toContain('/token');
  });

  test('are never shown to another issuer', async () => {
    const mock = await protectedMock({}, { oauth });
    const source = await (await testPool()).connect(mock.entry);
    mock.authority = await authorizationServer();
    await expect(echo(source)).rejects.toThrow(/now names .* as its issuer/);
    expect(mock.authority.grants).toEqual([]);
  });
});

describe('the vault', () => {
  test('refuses another key, a short key and a value moved to another name', async () => {
    const { store, home } = await testPool();
    const vault = (key: string) => new Vault(store.secrets, home, { COMPERE_SECRET_KEY: key });
    const right = vault('a'.repeat(32));
    await right.put('one', { n: 1 });
    expect(await vault('a'.repeat(32)).get('one')).toEqual({ n: 1 });
    await expect(vault('b'.repeat(32)).get('one')).rejects.toThrow(/cannot be decrypted/);
    await expect(vault('short').get('one')).rejects.toThrow(/fewer than 32/);
    await store.secrets.put('two', (await store.secrets.get('one'))!);
    await expect(right.get('two')).rejects.toThrow(/cannot be decrypted/);
    expect(readdirSync(home)).not.toContain('secret.key');
  });

  test('makes one key file when several need it at once', async () => {
    const { store, home } = await testPool();
    const vaults = [0, 1, 2, 3].map(() => new Vault(store.secrets, home, {}));
    await Promise.all(vaults.map((vault, index) => vault.put(`${index}`, index)));
    expect(await Promise.all(vaults.map((_, index) => vaults[0]!.get(`${index}`)))).toEqual([0, 1, 2, 3]);
  });
});
