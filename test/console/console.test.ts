import { readFileSync } from 'node:fs';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { CompereError } from '../../src/base/errors.ts';
import { launchBrowser } from '../support/browser.ts';
import { eventually } from '../support/eventually.ts';
import { httpMock } from '../support/mcp.ts';
import { API_TOKEN, testNode, visit } from '../support/node.ts';
import { call, scriptedModel } from '../support/scripted.ts';
import { expectAccessible, newPage } from '../web/open-page.ts';
import { DARK_PHONE } from '../web/support.ts';

let browser: Browser;
vi.setConfig({ testTimeout: 90_000 });
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser?.close());

async function openConsole(url: string, hash = '', options = {}) {
  const opened = await newPage(browser, { reducedMotion: 'reduce', ...options });
  const { page } = opened;
  await page.goto(`${url}/console${hash}`);
  const dialog = page.getByRole('dialog');
  const field = (label: string) => page.getByLabel(label, { exact: true });
  return {
    ...opened,
    field,
    follow: (name: string) => page.getByRole('link', { name, exact: true }).last().click(),
    async signIn(token = API_TOKEN) {
      await field('API token').fill(token);
      await page.keyboard.press('Enter');
    },
    /** Opens a dialog by its button, fills it in and submits it. */
    async through(opener: string, values: Record<string, string> = {}) {
      await opened.button(opener).click();
      for (const [label, value] of Object.entries(values))
        await dialog.getByLabel(label, { exact: true }).fill(value);
      await dialog.locator('[type=submit]').click();
      await dialog.waitFor({ state: 'detached' });
    },
    async save() {
      await opened.button('Save').click();
      await opened.button('Save').waitFor({ state: 'detached' });
    },
  };
}

test('a newcomer signs in, makes an agent, gives it a server, shares it and tries it', async () => {
  const mock = await httpMock();
  const { url, api } = await testNode();
  const { page, button, field, follow, shows, signIn, through, save } = await openConsole(url);
  await signIn('not-the-token');
  await shows('compere token makes a new one');
  await signIn();

  await through('New agent', { Name: 'Guide' });
  await field('Greeting').fill('Welcome in.');
  await follow('Presenter');
  await field('Vocabulary').fill('Cortado\nDr. Hickey');
  await field('Pronunciations').pressSequentially('Hickey=HIK-ee');
  await follow('Tools');
  await through('Add a server', { URL: mock.url, Name: 'shop', 'Bearer token': 'a-long-secret' });
  await shows(/^Connected$/);
  await button('Tick none').click();
  await page.getByRole('checkbox', { name: /^echo/ }).check();
  await field('Before a call').selectOption('always');
  await expectAccessible(page);
  await save();
  const agent = (await api('GET /v1/agents')).data.at(-1);
  expect(agent.greeting).toBe('Welcome in.');
  expect([agent.vocabulary, agent.pronunciations]).toEqual([['Cortado', 'Dr. Hickey'], { Hickey: 'HIK-ee' }]);
  expect(agent.tools).toEqual([
    { name: 'shop', url: mock.url, authToken: '***', allowed_tools: ['echo'], require_approval: 'always' },
  ]);
  await api(`GET /v1/agents/${agent.id}/servers`);
  expect(mock.requests.at(-1).headers.authorization).toBe('Bearer a-long-secret');

  await follow('Share');
  await through('New link', { Label: 'Website' });
  const [link] = (await api('GET /v1/agent-routes')).data;
  await shows(`<compere-avatar agent="${link.id}" bubble>`);
  await through('Revoke Website');
  await shows(/^Revoked$/);

  const live = async () => (await api('GET /v1/interactive/list')).data.map(({ session_id }) => session_id);
  const stage = page.frameLocator('iframe');
  await button('Start a conversation').click();
  await stage.getByText('Welcome in.').first().waitFor();
  const [first] = await live();
  await follow('Behaviour');
  await field('Greeting').fill('Good evening.');
  await save();
  await stage.getByText('Good evening.').first().waitFor();
  await eventually(async () => expect(await live()).toEqual([expect.not.stringMatching(first)]));

  await through('Sign out');
  await eventually(async () => expect(await live()).toEqual([]));
  expect(await page.evaluate('JSON.stringify([sessionStorage, localStorage, location])')).not.toContain(
    API_TOKEN,
  );
});

test("edits outlast leaving the page, a lost token and somebody else's change", async () => {
  const { url, api } = await testNode();
  const chat_model_settings = { llm_name: 'gpt-4o-mini', api_key: 'sk-a-long-secret', max_llm_tokens: 99 };
  const { id } = (
    await api('POST /v1/agents', { name: 'Guide', tools: [], max_steps: 3, chat_model_settings })
  ).data;
  const { page, button, field, follow, shows, signIn, save } = await openConsole(url, `#/agents/${id}`);
  await signIn();
  await field('Instruction').fill('Mine.');
  await field('Model').fill('gpt-4o');

  await page.evaluate('sessionStorage.setItem(sessionStorage.key(0), "replaced")');
  await follow('Settings');
  await shows('no longer accepts your token');
  await signIn();
  await shows('Conversations are kept for ever');
  await page.goBack();
  expect(await field('Instruction').inputValue()).toBe('Mine.');

  await api(`PATCH /v1/agents/${id}`, { instruction: 'Theirs.', greeting: 'Their greeting.' });
  await button('Save').click();
  await shows('Somebody else has changed instruction');
  expect((await api(`GET /v1/agents/${id}`)).data.instruction).toBe('Theirs.');
  await api(`PATCH /v1/agents/${id}`, { language: 'en-GB' });
  await save();
  expect((await api(`GET /v1/agents/${id}`)).data).toMatchObject({
    ...{ instruction: 'Mine.', greeting: 'Their greeting.', language: 'en-GB', max_steps: 3, tools: [] },
    chat_model_settings: { llm_name: 'gpt-4o', api_key: '***', max_llm_tokens: 99 },
  });
});

test('on a dark phone, a failed call leads to its live conversation, which is followed, exported and erased', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  const mock = await httpMock();
  const model = scriptedModel([
    [call('shop/fail', { error: { code: 1, message: markup } })],
    markup,
    'Goodbye.',
  ]);
  const { url, api } = await testNode({ model });
  const tools = [{ name: 'shop', url: mock.url }];
  const { session, url: link } = (await api('POST /v1/interactive/start_session', { tools })).data;
  const visitor = await visit(link);
  const asked = visitor.ask(markup);
  visitor.send({ type: 'answer', id: (await visitor.until('question')).id, answer: { choice: 'once' } });
  await asked;

  const { page, button, field, follow, shows, signIn, through } = await openConsole(
    url,
    '#/tools',
    DARK_PHONE,
  );
  await signIn();
  await follow('shop/fail');
  await page.getByRole('row').filter({ hasText: markup }).getByRole('link').click();
  await shows('What the model read');
  await shows('Allowed once');
  expect(await page.locator('.waterfall strong').allTextContents()).toEqual([
    'Model',
    'Tool',
    'Model',
    'Voice',
  ]);
  expect(await page.getByRole('heading', { level: 1 }).textContent()).toBe(markup);
  expect(await page.locator('img[src=x]').count()).toBe(0);
  await expectAccessible(page);

  await visitor.ask('That is all');
  await field('Words to say').fill('We close soon.');
  await button('Say it').click();
  await eventually(() => expect(visitor.of('phrase').at(-1).text).toBe('We close soon.'));
  await shows('That is all');
  await through('Stop');
  await visitor.until('ended');

  const [download] = await Promise.all([page.waitForEvent('download'), button('Export').click()]);
  expect(JSON.parse(readFileSync(await download.path(), 'utf8')).conversation.id).toBe(session.session_id);
  await through('Erase');
  await shows('No conversations yet');
});

test('a claim that no call backs is marked in the metrics and the timeline', async () => {
  const claim = "I've deleted invoice 1041.";
  const { url, api } = await testNode({ model: scriptedModel([`Of course. ${claim}`]) });
  const { session, url: link } = (await api('POST /v1/interactive/start_session', { tools: [] })).data;
  await (await visit(link)).ask('Delete invoice 1041');
  const metrics = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${API_TOKEN}` } });
  expect(await metrics.text()).toMatch(/^compere_unbacked_claims_total\{.*\} 1$/m);

  const { page, shows, signIn } = await openConsole(url, `#/conversations/${session.session_id}`);
  await signIn();
  await shows('Unbacked claim');
  await shows(`No successful call backs this claim: “${claim}”`);
  await expectAccessible(page);
});

test('an operator is called, takes over from the console, hands back, and reads the outcome', async () => {
  const model = scriptedModel(({ system, messages }) => {
    const { text } = messages.at(-1);
    if (system.includes('records'))
      return text.includes('JSON object') ? '{"callback": true}' : 'Sam asked about dogs.';
    return text === 'A person, please' ? call('compere/ask_for_person') : 'I have asked.';
  });
  const { url, api } = await testNode({ model });
  const agent_id = (await api('POST /v1/agents', { name: 'Desk', tools: [] })).data.id;
  const operator = await openConsole(url, `#/agents/${agent_id}/behaviour`);
  await operator.signIn();
  await operator.field('Let it ask for a person').check();
  await operator.field('Write a summary of each conversation').check();
  await operator.button('Add a field to fill in').click();
  await operator.field('Key').fill('callback');
  await operator.save();

  const { data } = await api('POST /v1/interactive/start_session', {
    agent_id,
    visitor: { id: 'm42', name: 'Sam' },
  });
  const sam = await newPage(browser, { reducedMotion: 'reduce', ...DARK_PHONE });
  await sam.page.goto(data.url);
  await sam.type('A person, please');
  await operator.shows('Sam is waiting for a person.');
  await operator.follow('Open the conversation');
  await operator.button('Take over').click();
  await sam.shows('You are now talking with a person.');
  await sam.type('Can I bring a dog?');
  await operator.page.getByRole('log').getByText('Can I bring a dog?').waitFor();
  await operator.field('Your reply').fill('Dogs are <b>welcome</b>.');
  await operator.button('Send').click();
  await sam.shows('Member of staff');
  await sam.shows('Dogs are <b>welcome</b>.');
  await Promise.all([expectAccessible(sam.page), expectAccessible(operator.page)]);
  await operator.button('Hand back').click();
  await sam.shows('You are back with Maya.');

  const id = data.session.session_id;
  await api('POST /v1/interactive/stop_sessions', { session_ids: [id] });
  await eventually(async () =>
    expect((await api(`GET /v1/conversations/${id}`)).data.analysis.fields).toEqual({ callback: true }),
  );
  await operator.follow('Conversations');
  await operator.field('Words said').fill('cat');
  await operator.shows('None match');
  await operator.field('Words said').fill('dog');
  await operator.follow('A person, please');
  await operator.shows('Sam asked about dogs.');
  await operator.shows('It was stopped by an operator');

  await operator.follow('Overview');
  await operator.page
    .getByRole('region', { name: 'callback' })
    .getByRole('img', { name: /Highest: 1/ })
    .waitFor();
  await expectAccessible(operator.page);
  await operator.follow('callback');
  await operator.shows('A person, please');
  const [download] = await Promise.all([
    operator.page.waitForEvent('download'),
    operator.button('Export as CSV').click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('Sam asked about dogs.');
});

test('each of several files has its own outcome, and a cap is read as it was meant', async () => {
  const { url, api } = await testNode();
  const { id } = (await api('POST /v1/agents', { name: 'Desk', tools: [] })).data;
  const { page, signIn, button, shows, follow, save } = await openConsole(url, `#/agents/${id}/documents`);
  await signIn();
  await button('Add documents').click();
  const files = Object.entries({ 'empty.txt': '', 'hours.txt': 'We open at nine.' });
  await page
    .getByLabel('Files')
    .setInputFiles(
      files.map(([name, text]) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) })),
    );
  await button('Add').click();
  await shows('empty.txt is empty.');
  await shows('hours.txt: Added.');
  await button('Cancel').click();

  await follow('Limits');
  const turns = page.getByRole('group', { name: 'Turns' });
  await turns.getByLabel('All visitors').pressSequentially('1.000');
  await turns.getByLabel('One address').pressSequentially('2,000');
  await save();
  expect((await api(`GET /v1/agents/${id}`)).data.limits).toEqual({
    daily: { turns: 1000 },
    daily_per_address: { turns: 2000 },
  });
});

test('an agent from a template has its model tested, and a failure gives its cause', async () => {
  const refusal = new CompereError('unauthorized', 'The provider refused the key.');
  const { url, api } = await testNode({ model: scriptedModel([refusal, 'Hi']) });
  const { signIn, button, field, shows } = await openConsole(url);
  await signIn();
  await button('New agent').click();
  await field('Name').fill('Desk');
  await field('Start from').selectOption('desk');
  await button('Create').click();
  await button('Test the model').click();
  await shows('The provider refused the key.');
  await button('Test the model').click();
  await shows('scripted answers.');
  const desk = (await api('GET /v1/agents')).data.find(({ name }: any) => name === 'Desk');
  expect(desk).toMatchObject({ handover: true, tools: [], warnings: [], greeting: 'Hello. How can I help?' });
});
