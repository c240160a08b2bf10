import { isObject, parseJson } from '../../base/json.ts';

/** Node passes over such characters, and stops at the first `=`. */
const NOT_BASE64 = /[^\w+/=\r\n-]|=[^=\r\n]|=[\r\n]+[^=\r\n]/;
/** Longer than any that is taken, so that it is still refused. */
const LONGEST_TEXT = 2000;

const MOST_VALUES = 1000;

export interface Upload {
  /** The texts and numbers beside the file. */
  fields?: Record<string, unknown>;
  file?: ArrayBuffer;
}

/** A JSON body with a file under `key`. The base64 may be a data: URL, and may be wrapped in lines. */
export function parseUpload(json: string, key: string): Upload | undefined {
  // Base64 has none of these marks, and millions of small values would fill the heap.
  if (json.split(/[,[{]/, MOST_VALUES).length === MOST_VALUES) return {};
  const body = parseJson(json || '{}');
  if (!isObject(body)) return body === undefined ? undefined : {};
  const fields = Object.fromEntries(
    Object.entries(body)
      .filter(([name, value]) => name !== key && ['string', 'number'].includes(typeof value))
      .map(([name, value]) => [name, typeof value === 'string' ? value.slice(0, LONGEST_TEXT) : value]),
  );
  const text = typeof body[key] === 'string' ? body[key].replace(/^data:[^,]{0,200},/, '') : '';
  if (text === '' || NOT_BASE64.test(text)) return { fields };
  // A copy has its memory to itself, and so can be handed to another thread.
  return { fields, file: new Uint8Array(Buffer.from(text, 'base64')).buffer };
}
