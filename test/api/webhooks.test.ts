import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { EventSender } from '../../src/sessions/webhooks/sender.ts';
import { eventually } from '../support/eventually.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { serveWebhook } from '../support/webhook.ts';
import { EVENT_SCHEMA, expectToFit, testApi } from './support.ts';

const START = 'POST /v1/interactive/start_session';

test('starts and ends are signed, and a failed event is tried again', async () => {
  const clock = new FakeClock();
  const { api, ok, agent, warnings } = await testApi({ clock });
  const statuses = [500, 204, 200];
  const receiver = await serveWebhook((response) => response.writeHead(statuses.shift()!).end());
  const { id } = await agent();
  const { id: hook, secret } = await ok('POST /v1/webhooks', { url: receiver.url, agent_id: id });
  const waiting = async () => (await ok('GET /v1/webhooks'))[0].waiting;
  const delivered = () =>
    eventually(async () => {
      await clock.advance(1000);
      expect(await waiting()).toBe(0);
    });

  await ok(START, {});
  const { session_id } = (await ok(START, { agent_id: id })).session;
  expect(await waiting()).toBe(1);
  await delivered();
  await ok('POST /v1/interactive/stop_sessions', { session_ids: [session_id] });
  await delivered();

  const [failed, start, end] = receiver.requests.map(({ body }) => body);
  expect(failed).toEqual(start);
  expect(start).toMatchObject({ event_type: 'start_conversation', session_id, head_id: id });
  expect(end).toMatchObject({ event_type: 'end_conversation', session_id, reason: 'stopped' });
  for (const { body, headers } of receiver.requests) {
    expectToFit(EVENT_SCHEMA, body);
    expect(headers['x-signature-256']).toBe(
      createHmac('sha256', secret).update(JSON.stringify(body)).digest('hex'),
    );
  }
  expect(warnings).toEqual([expect.stringContaining('(HTTP 500). It is tried again in 2 s.')]);
  await ok(`DELETE /v1/webhooks/${hook}`);
  expect((await api(`DELETE /v1/webhooks/${hook}`)).status).toBe(404);
});

test('an event outlasts its node, is never redirected, and is given up after a day', async () => {
  const clock = new FakeClock();
  const { ok, host, close, warnings } = await testApi({ clock });
  const elsewhere = await serveWebhook((response) => response.end());
  const times: number[] = [];
  // The first attempt at each of the two events gets no answer.
  const receiver = await serveWebhook(
    (response) => times.push(clock.now()) > 2 && response.writeHead(307, { location: elsewhere.url }).end(),
  );
  const hook = await ok('POST /v1/webhooks', { url: receiver.url });
  await ok(START, {});
  await close();
  const sender = new EventSender(host, new AbortController().signal);
  const deliverDue = () => sender.startDue().then(() => sender.settled());

  const first = deliverDue();
  await eventually(() => expect(times).toHaveLength(2));
  await clock.advance(5000);
  await first;
  for (const seconds of [2, 10, 60, 300, 1800, 7200, 21_600, 54_000]) {
    const attempts = times.length;
    for (const [step, more] of [
      [seconds * 1000 - 1, 0],
      [1, 2],
    ] as const) {
      await clock.advance(step);
      await deliverDue();
      expect(times).toHaveLength(attempts + more);
    }
  }
  expect(warnings[0]).toContain('no answer in time');
  expect(warnings.at(-1)).toContain('It is given up.');
  expect(await host.store.hooks.list()).toMatchObject([{ id: hook.id, waiting: 0 }]);
  expect(elsewhere.requests).toEqual([]);
});

test('a webhook that hangs delays no other', async () => {
  const clock = new FakeClock();
  const { ok } = await testApi({ clock });
  const [hanging, prompt] = [await serveWebhook(() => {}), await serveWebhook((response) => response.end())];
  for (const { url } of [hanging, prompt]) await ok('POST /v1/webhooks', { url });
  for (let sessions = 0; sessions < 25; sessions++) await ok(START, {});
  await clock.advance(1000);
  await eventually(() => expect([hanging.requests.length, prompt.requests.length]).toEqual([20, 25]));
  await eventually(async () =>
    expect((await ok('GET /v1/webhooks')).map(({ waiting }: any) => waiting).sort()).toEqual([0, 25]),
  );
  await ok(START, {});
  await clock.advance(1000);
  await eventually(() => expect(prompt.requests).toHaveLength(26));
});
