import type { PageContext } from '../protocol/page.ts';
import { pruned } from '../reasoning/budget.ts';
import { type Memory, memoryNote } from '../reasoning/memory.ts';
import type { CallResult, Message, Part } from '../reasoning/model.ts';
import { tokensOf } from '../reasoning/tokens.ts';
import type { Fact, FactOf, Fold } from './facts.ts';
import { pageNote } from './page-note.ts';
import { personNote } from './person-note.ts';

const PENDING =
  'This call is still running and has no result yet. Do not guess the result or call the tool again; ' +
  'you will be told when it finishes.';

/** A result that is further back than this may no longer be in the prompt. */
const RECENT_MESSAGES = 10;

type Said = Pick<FactOf<'user_said'>, 'text' | 'time'>;

/** A model round: an assistant message and, if it made calls, the tool message that answers them. */
interface Round {
  reply: number;
  step: number;
  parts: Part[];
  results: CallResult[];
  /** What stands for it in `messages` at present. */
  shown: Message[];
}

/** What the model is told of the conversation. Every call has exactly one result, at all times. */
export class Context implements Fold {
  readonly #recalled: Message[];
  /** From the first turn that has not been summarised. */
  #messages: Message[] = [];
  #summarised: { turns: number; memory: Memory; note: Message } | undefined;
  /** The rounds of the reply under way. */
  #rounds: Round[] = [];
  readonly #running = new Map<string, Round>();
  /** The calls that wait for the person's approval, by question, and those that they have denied. */
  readonly #asking = new Map<string, string>();
  readonly #denied = new Set<string>();
  /** By topic, until the next reply starts. */
  readonly #unread = new Map<string, string>();

  /** What the host page now says. */
  page: PageContext = {};
  /** The note for that, and the note that is among the messages. They differ until the next reply starts. */
  #pageNote: Message | undefined;
  #shownPageNote: Message | undefined;

  /** `recalled` tells of the visitor's earlier conversations. */
  constructor(recalled?: string) {
    this.#recalled = recalled ? [{ role: 'note', text: recalled }] : [];
  }

  get memory(): Memory | undefined {
    return this.#summarised?.memory;
  }

  get hasUserTurn(): boolean {
    return this.#messages.some(({ role }) => role === 'user');
  }

  /** Messages are replaced, never changed, so that they can be cached by identity. */
  messages(): readonly Message[] {
    return this.#recalled.concat(this.#summarised?.note ?? [], this.#messages);
  }

  /** The messages as they would be once the person had said this, for a draft that may not log it yet. */
  preview(said: Said | undefined): readonly Message[] {
    return [...this.messages().filter((message) => !this.#isStale(message)), ...this.#opening(said)];
  }

  /**
   * The oldest turns: as many as fit in `most` tokens and leave `keep`, and never the latest.
   * `turns` counts from the start of the conversation.
   */
  oldTurns({ keep, most }: { keep: number; most: number }): { turns: number; messages: Message[] } {
    const total = tokensOf(this.#messages);
    let turns = this.#summarised?.turns ?? 0;
    let found = { turns, end: 0 };
    let size = 0;
    for (const [at, message] of this.#messages.entries()) {
      if (found.end > 0 && (size > most || total - size < keep)) break;
      if (message.role === 'user' && turns++ > found.turns) found = { turns: turns - 1, end: at };
      size += tokensOf([message]);
    }
    return { turns: found.turns, messages: this.#messages.slice(0, found.end) };
  }

  apply(fact: Fact): void {
    switch (fact.type) {
      case 'user_said':
      case 'news_raised':
        if (this.#shownPageNote !== this.#pageNote)
          this.#messages = this.#messages.filter((message) => !this.#isStale(message));
        this.#messages.push(...this.#opening('text' in fact ? fact : undefined));
        this.#shownPageNote = this.#pageNote;
        this.#unread.clear();
        return;
      case 'page_described':
        this.page = fact.texts;
        this.#pageNote = pageNote(fact.texts);
        return;
      case 'announced':
      case 'person_changed': {
        const text = personNote(fact);
        if (text) this.#messages.push({ role: 'note', text });
        return;
      }
      case 'noted':
        this.#unread.set(fact.topic, fact.text);
        return;
      case 'pruned':
        for (const [at, message] of this.#firstTurns(fact.turns).entries())
          this.#messages[at] = pruned(message);
        return;
      case 'summarised': {
        const { turns, summary, facts } = fact;
        const memory = { summary, facts };
        this.#messages.splice(0, this.#firstTurns(turns).length);
        if (this.#shownPageNote && !this.#messages.includes(this.#shownPageNote))
          this.#shownPageNote = undefined;
        this.#summarised = { turns, memory, note: { role: 'note', text: memoryNote(memory) } };
        return;
      }
      case 'model_wrote':
        this.#add(fact, fact.part);
        return;
      case 'tool_requested': {
        if (!fact.by) return;
        const { call: id, tool, by } = fact;
        const call: Part = { type: 'call', id, tool, arguments: fact.arguments, opaque: by.opaque };
        this.#running.set(id, this.#add(by, call, { id, tool, ok: true, text: PENDING, pending: true }));
        return;
      }
      case 'question_asked':
        this.#asking.set(fact.id, fact.call);
        return;
      case 'question_closed': {
        const call = this.#asking.get(fact.id);
        this.#asking.delete(fact.id);
        if (call && fact.answer && 'choice' in fact.answer && fact.answer.choice === 'deny')
          this.#denied.add(call);
        return;
      }
      case 'tool_settled':
        this.#settle(fact);
        return;
      case 'reply_ended':
        if (fact.heard !== undefined) this.#cut(fact.heard);
        this.#rounds = [];
        return;
    }
  }

  #firstTurns(turns: number): Message[] {
    let turn = this.#summarised?.turns ?? 0;
    return this.#messages.slice(
      0,
      this.#messages.findIndex(({ role }) => role === 'user' && turn++ === turns),
    );
  }

  /** The page's note stays where it is until the page changes, so that what a provider has cached stays valid. */
  #isStale(message: Message): boolean {
    return message === this.#shownPageNote && message !== this.#pageNote;
  }

  #opening(said: Said | undefined): Message[] {
    const messages = [...this.#unread.values()].map((text): Message => ({ role: 'note', text }));
    if (this.#pageNote && this.#pageNote !== this.#shownPageNote) messages.unshift(this.#pageNote);
    if (said) messages.push({ role: 'user', text: said.text, time: said.time });
    return messages;
  }

  #add({ reply, step }: { reply: number; step: number }, part: Part, result?: CallResult): Round {
    let round = this.#rounds.at(-1);
    if (round?.reply !== reply || round.step !== step) {
      round = { reply, step, parts: [], results: [], shown: [] };
      this.#rounds.push(round);
    }
    round.parts = [...round.parts, part];
    if (result) round.results = [...round.results, result];
    this.#show(round);
    return round;
  }

  #settle({ call: id, tool, ok, text, cancelled }: FactOf<'tool_settled'>): void {
    const settled = { id, tool, ok, text, ...(this.#denied.delete(id) && { denied: true }) };
    const round = this.#running.get(id);
    if (!round) return;
    this.#running.delete(id);
    const place = round.shown[0] ? this.#messages.lastIndexOf(round.shown[0]) : -1;
    round.results = round.results.map((result) => (result.id === id ? settled : result));
    if (place >= 0) this.#show(round);
    if (cancelled || this.#rounds.includes(round)) return;
    // A tool's words stay in a tool message where they can, but one far back may not reach the model.
    const isNear = place >= 0 && this.#messages.length - place <= RECENT_MESSAGES;
    const result = isNear ? 'its result is above' : `it returned this data: ${JSON.stringify(text)}`;
    this.#unread.set(id, `The earlier call to ${tool} has finished, and ${result}. Tell the user.`);
  }

  /** Keeps only the first `heard` characters of the reply's text. Its calls stay, since they were made. */
  #cut(heard: number): void {
    let left = heard;
    for (const round of this.#rounds) {
      round.parts = round.parts.flatMap((part): Part[] => {
        if (part.type !== 'text') return [part];
        const text = part.text.slice(0, left);
        left -= text.length;
        if (text === part.text) return [part];
        return text ? [{ type: 'text', text }] : [];
      });
      this.#show(round);
    }
  }

  #show(round: Round): void {
    const { parts, results, shown } = round;
    const place = shown[0] ? this.#messages.lastIndexOf(shown[0]) : this.#messages.length;
    round.shown = [];
    if (parts.some((part) => part.type !== 'reasoning')) round.shown.push({ role: 'assistant', parts });
    if (results.length > 0) round.shown.push({ role: 'tool', results });
    this.#messages.splice(place, shown.length, ...round.shown);
  }
}
