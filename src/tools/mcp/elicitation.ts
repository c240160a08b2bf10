import { until } from '../../base/abort.ts';
import { isWebUrl } from '../../base/http.ts';
import { isObject, type JsonObject } from '../../base/json.ts';
import { FieldValue } from '../../protocol/questions.ts';
import type { CallContext, InputResponse } from '../source.ts';

/** Puts a server's question to the person, and fills in the defaults that they left alone. */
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
  return action === 'accept' ? { action, content: { ...defaultsOf(schema), ...content } } : { action };
}

function defaultsOf({ properties }: JsonObject): Record<string, FieldValue> {
  return Object.fromEntries(
    Object.entries(isObject(properties) ? properties : {}).flatMap(([name, property]) => {
      const { data } = FieldValue.safeParse(isObject(property) ? property.default : undefined);
      return data === undefined ? [] : [[name, data]];
    }),
  );
}
