import type { Warn } from '../../base/errors.ts';
import { isObject, type JsonObject } from '../../base/json.ts';
import type { ToolDefinition, ToolResult } from '../source.ts';
import { HttpFault, METHOD_NOT_FOUND, RpcFault } from './faults.ts';
import { readPages } from './pages.ts';
import { readContent } from './results.ts';
import type { Method } from './session.ts';

export type Request = (method: Method, params: JsonObject) => Promise<JsonObject>;

/** A tool of our own making that reaches a server's resources. */
export interface ResourceTool {
  definition: ToolDefinition;
  run(args: JsonObject, request: Request, warn: Warn): Promise<ToolResult>;
}

export const RESOURCE_DESCRIPTIONS = {
  list: 'List the documents and data (resources) that this server offers, with their URIs.',
  read: "Read the contents of one of this server's resources, given its URI.",
};

const LISTS = [
  ['resources/list', 'resources'],
  ['resources/templates/list', 'resourceTemplates'],
] as const;

/** Many servers declare resources and have none. Two useless tools would only distract the model. */
export async function hasResources(request: Request): Promise<boolean> {
  const found = LISTS.map(async ([method, field]) => {
    const page = await request(method, {}).catch(emptyIfRefused);
    return typeof page.nextCursor === 'string' || [page[field]].flat().some(isForModel);
  });
  return (await Promise.all(found)).includes(true);
}

export function resourceTools(taken: (name: string) => boolean): ResourceTool[] {
  const free = (name: string): string => (taken(name) ? free(`mcp_${name}`) : name);
  const [list, read] = [free('list_resources'), free('read_resource')];
  return [
    {
      definition: {
        name: list,
        description: RESOURCE_DESCRIPTIONS.list,
        inputSchema: { type: 'object', properties: {} },
        readOnly: true,
      },
      run: (_args, request, warn) => listResources(request, warn),
    },
    {
      definition: {
        name: read,
        description: RESOURCE_DESCRIPTIONS.read,
        inputSchema: {
          type: 'object',
          properties: { uri: { type: 'string', description: 'A listed URI, or a URI template filled in.' } },
          required: ['uri'],
        },
        readOnly: true,
      },
      async run({ uri }, request, warn) {
        return { ok: true, content: readContent((await request('resources/read', { uri })).contents, warn) };
      },
    },
  ];
}

async function listResources(request: Request, warn: Warn): Promise<ToolResult> {
  const lines = new Set<string>();
  for (const [method, field] of LISTS) {
    const readPage = (params: JsonObject) => request(method, params);
    const items: unknown[] = await readPages(field, readPage, warn).catch((error) => {
      if (error instanceof RpcFault && error.rpcCode === METHOD_NOT_FOUND) return [];
      throw error;
    });
    for (const { uri, uriTemplate, name, title, description, mimeType } of items.filter(isForModel)) {
      lines.add(JSON.stringify({ uri, uriTemplate, name: title ?? name, description, mimeType }));
    }
  }
  return { ok: true, content: [{ type: 'text', text: [...lines].join('\n') || 'There are no resources.' }] };
}

/** A `ui://` resource is the page of an app. */
function isForModel(item: unknown): item is JsonObject {
  const uri = isObject(item) ? (item.uri ?? item.uriTemplate) : undefined;
  return typeof uri === 'string' && !uri.startsWith('ui://');
}

function emptyIfRefused(error: unknown): JsonObject {
  if (error instanceof RpcFault || error instanceof HttpFault) return {};
  throw error;
}
