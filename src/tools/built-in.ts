import * as z from 'zod/mini';
import type { Listing } from './catalogue.ts';
import type { ToolDefinition } from './source.ts';

const NAMESPACE = 'compere';
const NO_TOOLS: ToolDefinition[] = [];

interface BuiltInTool<Args> {
  name: string;
  description: string;
  parameters: z.ZodMiniType<Args>;
  /** Seconds. */
  timeout?: number;
  readOnly?: boolean;
  /** Each costs prompt space and the model's attention, so it is offered only while it is of use. */
  isOffered(): boolean;
  /** Returns the result, or throws. */
  run(args: Args, signal: AbortSignal): Promise<string> | string;
}

/** One of Compere's own tools. It passes the gate like any other. */
export function builtIn<Args>({
  name,
  description,
  parameters,
  timeout = 30,
  readOnly = true,
  isOffered,
  run,
}: BuiltInTool<Args>): Listing {
  let tools: ToolDefinition[] | undefined;
  return {
    label: NAMESPACE,
    source: {
      name: NAMESPACE,
      identity: NAMESPACE,
      policy: { origin: 'operator', approval: 'never', timeout },
      settled: Promise.resolve(),
      fault: undefined,
      instructions: undefined,
      async tools() {
        if (!isOffered()) return NO_TOOLS;
        return (tools ??= [{ name, description, inputSchema: { ...z.toJSONSchema(parameters) }, readOnly }]);
      },
      call: async (_, args, { signal }) => ({
        ok: true,
        content: [{ type: 'text', text: await run(parameters.parse(args), signal) }],
      }),
      secrets: () => [],
      close: async () => {},
    },
  };
}
