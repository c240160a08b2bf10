import { describe, expect, it } from 'vitest';
import { mediaUrl } from '../../web/client/urls.ts';
import { EMPTY_VIEW, fold, type Happening } from '../../web/client/view.ts';

const hello = (replayTo = 0): Happening => ({
  type: 'hello',
  face: { id: 'maya', name: 'Maya', kind: 'illustrated' },
  role: 'operator',
  suggestions: [],
  replayTo,
});
const viewAfter = (...happenings: Happening[]) => happenings.reduce(fold, EMPTY_VIEW);
const call = (seq: number, id: string): Happening[] => [
  { type: 'tool_call', seq, call: id, tool: 'demo/show', arguments: {} },
  {
    type: 'tool_result',
    seq: seq + 1,
    call: id,
    tool: 'demo/show',
    ok: true,
    ms: 5,
    displays: [{ operation: 'display_text', message: id }],
  },
];
const phrase = (number: number, text: string, voiced = true): Happening => ({
  type: 'phrase',
  reply: 1,
  phrase: number,
  text,
  voiced,
});
const position = (number: number, characters?: number): Happening => ({
  type: 'position',
  reply: 1,
  phrase: number,
  samples: 0,
  characters,
});

describe('the transcript', () => {
  it.each([
    [0, []],
    [6, ['Let me']],
    [12, ['Let me look.']],
    [16, ['Let me look.', 'Here']],
    [99, ['Let me look.', 'Here it is.']],
  ])('keeps the %i characters that were heard, and the calls between them', (heard, texts) => {
    const { transcript } = viewAfter(
      { type: 'text', seq: 1, reply: 1, text: 'Let me look.' },
      ...call(2, 'a'),
      { type: 'text', seq: 4, reply: 1, text: 'Here it is.' },
      { type: 'reply_end', seq: 5, reply: 1, outcome: 'interrupted', heard },
    );
    expect(transcript.filter((entry) => entry.kind === 'reply').map(({ text }) => text)).toEqual(texts);
    expect(transcript.filter((entry) => entry.kind === 'tool')).toHaveLength(1);
  });

  it('follows a call from its progress to its outcome', () => {
    const running = viewAfter(call(1, 'a')[0]!, { type: 'progress', call: 'a', progress: 1, total: 4 });
    expect(running.transcript).toMatchObject([{ progress: { progress: 1, total: 4 } }]);
    expect(fold(running, call(1, 'a')[1]!).transcript).toMatchObject([{ result: { ok: true, ms: 5 } }]);
  });
});

describe('results', () => {
  it('stand together within a turn, and stay until a later turn has one', () => {
    const asked = viewAfter(hello(), ...call(1, 'a'), ...call(3, 'b'), {
      type: 'user',
      seq: 5,
      text: 'More',
    });
    expect(asked.shown.map(({ call }) => call)).toEqual(['a', 'b']);
    expect(call(6, 'c').reduce(fold, asked).shown).toEqual([{ call: 'c', fresh: true }]);
  });

  it('leave the last three apps open, and after a reload none that was closed', () => {
    const app = (seq: number, id: string): any[] => {
      const [request, result] = call(seq + 1, id);
      return [
        { type: 'user', seq, text: 'More' },
        request,
        { ...result, displays: [{ operation: 'show_app' }] },
      ];
    };
    const events = ['a', 'b', 'c', 'd'].flatMap((id, i) => app(1 + 3 * i, id));
    const open = (...happenings: Happening[]) => viewAfter(...happenings).shown.map(({ call }) => call);
    expect(open(hello(), ...events)).toEqual(['b', 'c', 'd']);
    const closing = { type: 'app', seq: 20, call: 'c', isOpen: false };
    expect(open(hello(20), { type: 'several', events: [...events, closing] })).toEqual(['b', 'd']);
  });

  it('do not start by themselves when replayed', () => {
    expect(viewAfter(hello(2), ...call(1, 'a'), ...call(3, 'b')).shown.map(({ fresh }) => fresh)).toEqual([
      false,
      true,
    ]);
  });
});

describe('the caption', () => {
  const spoken = [phrase(0, 'One two.'), phrase(1, 'Three four.'), phrase(2, 'x'.repeat(85))];

  it('waits for the voice, follows its words, and turns the page', () => {
    expect(viewAfter(...spoken).caption).toBeUndefined();
    expect(viewAfter(...spoken, position(1, 5)).caption).toMatchObject({
      text: 'One two. Three four.',
      spoken: 14,
    });
    expect(viewAfter(...spoken, position(1, 5), position(2)).caption).toMatchObject({
      text: 'x'.repeat(85),
      spoken: 0,
    });
  });

  it('keeps its place through a frame that starts no word', () => {
    const view = viewAfter(...spoken, position(0, 3));
    expect(fold(view, position(0))).toBe(view);
  });

  it('loses the unspoken words when hushed', () => {
    expect(viewAfter(...spoken, position(0, 3), { type: 'hush', reply: 1 }).caption?.text).toBe('One…');
  });

  it('gives way to the next turn, but not to the turn that it answers', () => {
    const answered = viewAfter(phrase(0, 'Hello.', false), { type: 'user', seq: 1, text: 'Hi' });
    expect(answered.caption?.text).toBe('Hello.');
    const logged = fold(answered, { type: 'text', seq: 2, reply: 1, text: 'Hello.' });
    expect(fold(logged, { type: 'user', seq: 3, text: 'Bye' }).caption?.text).toBe('Bye');
  });

  it('holds a whole reply that has no sound', () => {
    expect(viewAfter(phrase(0, 'One.', false), phrase(1, 'Two.', false)).caption).toMatchObject({
      text: 'One. Two.',
      spoken: 9,
    });
  });
});

describe('a media address', () => {
  const link = 'http://127.0.0.1:1/c/token';

  it('may be a web address or one of the conversation’s blobs', () => {
    expect(mediaUrl('https://example.com/a.mp4?b=1', link)?.href).toBe('https://example.com/a.mp4?b=1');
    expect(mediaUrl('blobs/abc', link)?.href).toBe(`${link}/blobs/abc`);
  });

  it.each([
    'javascript:alert(1)',
    ' JavaScript:1',
    'data:text/html,a',
    'file:///a',
    '//example.com',
    '/a',
    '',
    'blobs/../status',
    'blobs/%2e%2e/status',
  ])('may not be %j', (address) => expect(mediaUrl(address, link)).toBeUndefined());
});
