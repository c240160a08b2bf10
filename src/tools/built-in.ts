import * as z from 'zod/mini';
import type { Listing } from './catalogue.ts';
import type { ToolDefinition } from './source.ts';

const NAMESPACE = 'compere';
const NO_TOOLS: ToolDefinition[] = [];

export interface BuiltInTool<Args> {
  name: string;
  description: string;
  parameters: z.ZodMiniType<Args>;
  /** Each costs prompt space and the model's attention, so it is offered only while it is of use. */
  isOffered(): boolean;
  /** Returns the result, or throws. */
  run(args: Args): Promise<string> | string;
}

/** One of Compere's own tools. It passes the gate like any other. */
export function builtIn<Args>({ name, description, parameters, isOffered, run }: BuiltInTool<Args>): Listing {
  let tools: ToolDefinition[] | undefined;
  return {
    label: NAMESPACE,
    source: {
      name: NAMESPACE,
      identity: NAMESPACE,
      policy: { origin: 'operator', approval: 'never', timeout: 30 },
      settled: Promise.resolve(),
      fault: undefined,
      instructions: undefined,
      async tools() {
        if (!isOffered()) return NO_TOOLS;
        return (tools ??= [
          { name, description, inputSchema: { ...z.toJSONSchema(parameters) }, readOnly: true },
        ]);
      },
      call: async (_, args) => ({
        ok: true,
        content: [{ type: 'text', text: await run(parameters.parse(args)) }],
      }),
      secrets: () => [],
      close: async () => {},
    },
  };
}
