import { expect, test } from 'vitest';
import { readWav, writeWav } from '../../src/speech/wav.ts';
import { makeModel } from '../faces/support.ts';
import { httpMock } from '../support/mcp.ts';
import { apiAt, visit } from '../support/node.ts';
import { scriptedHearing } from '../support/scripted.ts';
import { base64, refusal, testApi } from './support.ts';

const START = 'POST /v1/interactive/start_session';

test("Mirako's start, list, profile and stop, and making the presenter speak", async () => {
  const { api, ok, model } = await testApi({ env: { GEMINI_API_KEY: 'k' } });
  const mock = await httpMock();
  const { session, session_token, url, warnings } = await ok(START, {
    ...{ avatar_id: 'one-of-theirs', voice_profile_id: 'one-of-theirs', model: 'metis-2.5', use_beta: true },
    ...{ llm_model: 'gemini-2.0-flash', instruction: 'Be brief.', idle_timeout: -1 },
    tools: JSON.stringify([{ url: mock.url, authtoken: 'theirs' }]),
  });
  const at = `/v1/interactive/session/${session.session_id}`;
  expect(session).toMatchObject({
    user_id: 'visitor',
    idle_timeout: -1,
    metis_model: 'google/gemini-2.0-flash',
  });
  expect(warnings).toHaveLength(2);
  expect(await ok('GET /v1/interactive/list')).toEqual([session]);
  expect(await ok(`GET ${at}/profile`)).toMatchObject({ session_token, url });
  expect(await api(`POST ${at}/say`, { text: 'Anyone?' })).toMatchObject(refusal(409, 'Nobody is connected'));

  const visitor = await visit(url);
  await ok(`POST ${at}/say`, { text: 'We close at five.' });
  expect((await visitor.until('phrase')).text).toBe('We close at five.');
  await visitor.ask('Hello');
  expect(JSON.stringify(model.prompts)).toMatch(/^(?!.*at five).*Be brief/);
  expect(mock.requests[0].headers.authorization).toBe('Bearer theirs');

  const session_ids = [session.session_id, 'none'];
  expect(await ok('POST /v1/interactive/stop_sessions', { session_ids })).toEqual({
    stopped_sessions: [session.session_id],
  });
  expect(await visitor.closed).toBe(4000);
  expect((await api(`GET ${at}/profile`)).status).toBe(404);
});

test('a session inherits the default profile but for unlisted tools, and an agent only its providers', async () => {
  const { url } = await httpMock();
  const tools = [
    { name: 'listed', url, allowed_tools: ['echo'] },
    { name: 'desk', url },
  ];
  const profiles = { default: { tools, instruction: 'From the profile.', llm_model: 'gpt-4o' } };
  const { api, ok, agent, talk, model } = await testApi({ profiles, env: { OPENAI_API_KEY: 'k' } });
  expect((await ok(START, {})).warnings).toEqual([expect.stringContaining('left out')]);
  await (await talk({ tools: '' })).ask('Hello');
  expect(JSON.stringify(model.prompts[0])).toMatch(/^(?!.*desk).*From the profile/);

  const { id, in_effect } = await agent();
  expect(in_effect.llm_model).toBe('openai/gpt-4o');
  await (await talk({ agent_id: id })).ask('Hello');
  expect(JSON.stringify(model.prompts[1])).not.toMatch(/From the profile|listed/);
  expect(await api(START, { agent_id: id, greeting: 'Hi.' })).toMatchObject(
    refusal(422, 'give only visitor'),
  );
  expect(await api(START, { tools: url })).toMatchObject(refusal(422, 'JSON array'));
  expect((await api(START, { agent_id: 'none' })).status).toBe(404);
});

test('faces are added, listed and deleted', async () => {
  const { url, api, ok, agent } = await testApi();
  expect(await apiAt(url)('POST /v1/avatar/async_generate')).toMatchObject(refusal(501, 'from a photo'));
  const model = base64(makeModel('oculus'));
  const { avatar_id } = await ok('POST /v1/avatar/add_model', { name: 'Ada', model });
  expect(await ok('GET /v1/avatar/list')).toContainEqual(await ok(`GET /v1/avatar/${avatar_id}`));
  expect(await api('POST /v1/avatar/add_model', { name: 'ADA', model })).toMatchObject(
    refusal(422, 'another `name`'),
  );
  expect((await api('POST /v1/avatar/async_build', { name: 'Bo', image: model })).status).toBe(422);
  expect((await api(`GET /v1/avatar/${avatar_id}/photo`)).status).toBe(404);
  expect(await api('DELETE /v1/avatar/maya')).toMatchObject(refusal(422, 'built-in'));

  const { id, in_effect } = await agent({ avatar_id });
  expect(in_effect.avatar_id).toBe('ada');
  await ok(`DELETE /v1/avatar/${avatar_id}`);
  expect((await api(`DELETE /v1/avatar/${avatar_id}`)).status).toBe(404);
  expect((await ok(`GET /v1/agents/${id}`)).in_effect.avatar_id).toBe('maya');
  await ok('POST /v1/avatar/add_model', { name: 'Ada', model });
  expect((await ok(`GET /v1/agents/${id}`)).in_effect.avatar_id).toBe('maya');
});

test('voices, speech to a file, and a file to text, large or small', async () => {
  const hearing = scriptedHearing((clip) => `${clip.length} samples`);
  const { api, ok, stored } = await testApi({ hearing });
  const [voice] = await ok('GET /v1/voice/premade_profiles');
  expect(await ok(`GET /v1/voice/profiles/${voice.id}`)).toEqual(voice);
  expect(await ok('GET /v1/voice/profiles')).toEqual([]);
  expect(await api(`DELETE /v1/voice/profiles/${voice.id}`)).toMatchObject(refusal(422, 'built-in'));

  const said = await ok('POST /v1/speech/tts', {
    text: 'One two three four.',
    voice_profile_id: voice.id,
    opts: {},
  });
  expect(said).toMatchObject({ voice_profile_id: voice.id, output_duration: 1 });
  expect(readWav(Buffer.from(said.b64_audio_str, 'base64'))).toHaveLength(16_000);
  const { file_url } = await ok('POST /v1/speech/tts', { text: 'One two.', return_type: 'file_url' });
  expect(await api('POST /v1/speech/tts', { text: '...' })).toMatchObject(refusal(422, 'nothing to say'));

  expect(await ok('POST /v1/speech/stt', { audio: file_url })).toMatchObject({ text: '8000 samples' });
  const minute = base64(writeWav(new Int16Array(960_000), 16_000));
  expect(await ok('POST /v1/speech/stt', { audio: minute })).toMatchObject({ input_duration: 60 });
  expect(await api('POST /v1/speech/stt', { audio: `${minute} !` })).toMatchObject(refusal(422, 'base64'));
  expect(await api('POST /v1/speech/stt', { audio: base64('ID3 tune') })).toMatchObject(refusal(422, 'MP3'));
  expect(stored().includes('WAVE')).toBe(false);
});
