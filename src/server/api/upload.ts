import { isObject, parseJson } from '../../base/json.ts';

/** Node passes over such characters, and stops at the first `=`. */
const NOT_BASE64 = /[^\w+/=\r\n-]|=[^=\r\n]|=[\r\n]+[^=\r\n]/;
/** Longer than any that is taken, so that it is still refused. */
const LONGEST_NAME = 1000;

const MOST_VALUES = 1000;

export interface Upload {
  name?: string;
  file?: ArrayBuffer;
}

/** A JSON body with a name, and a file under `key`. The base64 may be a data: URL, and may be wrapped in lines. */
export function parseUpload(json: string, key: string): Upload | undefined {
  // Base64 has none of these marks, and millions of small values would fill the heap.
  if (json.split(/[,[{]/, MOST_VALUES).length === MOST_VALUES) return {};
  const body = parseJson(json || '{}');
  if (!isObject(body)) return body === undefined ? undefined : {};
  const name = typeof body.name === 'string' ? body.name.slice(0, LONGEST_NAME) : undefined;
  const text = typeof body[key] === 'string' ? body[key].replace(/^data:[^,]{0,200},/, '') : '';
  if (text === '' || NOT_BASE64.test(text)) return { name };
  // A copy has its memory to itself, and so can be handed to another thread.
  return { name, file: new Uint8Array(Buffer.from(text, 'base64')).buffer };
}
