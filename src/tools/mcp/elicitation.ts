import { ProtocolErrorCode } from '@modelcontextprotocol/client';
import { until } from '../../base/abort.ts';
import { CompereError } from '../../base/errors.ts';
import { isWebUrl } from '../../base/http.ts';
import { isObject, type JsonObject } from '../../base/json.ts';
import type { CallContext, InputResponse } from '../source.ts';
import { RpcFault } from './faults.ts';

/** Puts a server's question to the person. */
export async function elicit(params: unknown, context: CallContext): Promise<InputResponse> {
  const { mode, message: words, url, requestedSchema } = isObject(params) ? params : ({} as JsonObject);
  const message = typeof words === 'string' ? words : '';
  if (mode === 'url') {
    if (typeof url !== 'string' || !isWebUrl(url)) return { action: 'decline' };
    const { action } = await until(context.ask({ kind: 'url', message, url }), context.signal);
    return { action };
  }
  const schema = isObject(requestedSchema) ? requestedSchema : { type: 'object', properties: {} };
  const { action, content } = await until(context.ask({ kind: 'form', message, schema }), context.signal);
  return action === 'accept' ? { action, content: content ?? {} } : { action };
}

/** The pages that a server of 2025 wants visited before it will run a call. */
export function requiredPages(error: unknown): JsonObject[] {
  if (!(error instanceof RpcFault) || error.rpcCode !== ProtocolErrorCode.UrlElicitationRequired) return [];
  return isObject(error.data) ? [error.data.elicitations].flat().filter(isObject) : [];
}

export async function visit(pages: JsonObject[], context: CallContext): Promise<void> {
  for (const page of pages) {
    if ((await elicit({ ...page, mode: 'url' }, context)).action === 'accept') continue;
    throw new CompereError(
      'refused',
      'The tool did not run: it needs a visit to a web page, which was declined.',
    );
  }
}

/** The answers to a result of 2026 that asks for input, if it asks anything. */
export async function answerAll(requests: unknown, context: CallContext): Promise<JsonObject | undefined> {
  const answers: [string, InputResponse][] = [];
  for (const [key, request] of Object.entries(isObject(requests) ? requests : {})) {
    if (!isObject(request) || request.method !== 'elicitation/create') {
      throw new CompereError('failed', 'The tool needs sampling or roots, which Compere does not offer.');
    }
    answers.push([key, await elicit(request.params, context)]);
  }
  return answers.length > 0 ? Object.fromEntries(answers) : undefined;
}
