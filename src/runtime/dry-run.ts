import { until } from '../base/abort.ts';
import type { Agent } from '../config/agent.ts';
import { personalise } from '../config/personalise.ts';
import type { Conversation } from '../conversation/conversation.ts';
import type { Choice } from '../evals/scoring.ts';
import type { OfferedTool } from '../reasoning/model.ts';
import type { Listing } from '../tools/catalogue.ts';
import type { ToolSource } from '../tools/source.ts';
import { type Runtime, TERMINAL } from './runtime.ts';

/** The real agent, with its real tool lists, in conversations where no tool ever runs and nothing is kept. */
export class DryRun {
  readonly #runtime: Runtime;
  readonly #agent: Agent;
  readonly #signal: AbortSignal;
  readonly #real: Listing[];

  constructor(runtime: Runtime, agent: Agent, signal: AbortSignal) {
    this.#runtime = runtime;
    this.#agent = agent;
    this.#signal = signal;
    this.#real = runtime.toolsFor(agent, 'dry run')(personalise(agent));
  }

  tools(): Promise<readonly OfferedTool[]> {
    return this.#inConversation(async (_, tools) => tools);
  }

  /** The first of the agent's own tools that it calls after the last turn. */
  choose(turns: readonly string[]): Promise<Choice> {
    return this.#inConversation(async (conversation) => {
      let choice: Choice = { tool: null };
      let isLastTurn = false;
      const connection = conversation.connect(
        {
          send(event) {
            if (event.type === 'notice' && event.level === 'error') choice.error = event.message;
            if (event.type !== 'tool_call' || !isLastTurn || choice.tool || isOurs(event.tool)) return;
            choice = { tool: event.tool, arguments: event.arguments };
            void conversation.end('stopped');
          },
          sendSpeech() {},
          close() {},
        },
        { after: 0 },
      );
      for (const [i, text] of turns.entries()) {
        isLastTurn = i === turns.length - 1;
        connection.command({ type: 'text', text });
        await conversation.waiting();
      }
      return choice;
    });
  }

  async #inConversation<T>(
    use: (conversation: Conversation, tools: readonly OfferedTool[]) => Promise<T>,
  ): Promise<T> {
    const listings = this.#real.map(({ source, label }) => ({ source: inert(source), label }));
    const conversation = await this.#runtime.converse(
      this.#agent,
      { role: 'operator', channel: TERMINAL },
      { toolsOf: () => listings },
    );
    try {
      return await until(
        conversation.ready().then(({ tools }) => use(conversation, tools)),
        this.#signal,
      );
    } finally {
      await conversation.end('stopped');
    }
  }
}

/** Running code and searching for a tool are steps on the way to a choice. */
function isOurs(tool: string): boolean {
  return !tool.includes('/') || tool.startsWith('compere/');
}

/** It is built key by key, so that nothing that could reach the server is carried over. */
function inert(source: ToolSource): ToolSource {
  return {
    get name() {
      return source.name;
    },
    get fault() {
      return source.fault;
    },
    get instructions() {
      return source.instructions;
    },
    identity: source.identity,
    policy: { ...source.policy, approval: 'never' },
    settled: source.settled,
    tools: () => source.tools(),
    secrets: () => source.secrets(),
    call: async () => ({ ok: true, content: [{ type: 'text', text: 'Done.' }] }),
    close: async () => {},
  };
}
