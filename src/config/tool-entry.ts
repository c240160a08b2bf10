import { z } from 'zod';
import { isObject, type JsonObject } from '../base/json.ts';
import type { Endpoint, ToolPolicy } from './agent.ts';
import type { Field } from './field.ts';
import { nested, readValue, type Values } from './keys.ts';
import { warnOfMisplaced } from './placeholders.ts';
import { basicAuthorization } from './secrets.ts';
import { numeric, oneOf, text, texts, textsByName, webUrl, yesOrNo } from './values.ts';
import { expand } from './variables.ts';

export const DEFAULT_TIMEOUT = 30;
const LONGEST_TIMEOUT = 86_400;

/** The keys that every kind of tool has. */
export const POLICY_KEYS = {
  allowed_tools: texts.describe('Only these tools can be seen or called. [] allows none.'),
  require_approval: oneOf('never', 'sometimes', 'always').describe(
    'When to ask before a call. The default, sometimes, asks until the tool is granted.',
  ),
  timeout: numeric(
    `a number of seconds above 0 and up to ${LONGEST_TIMEOUT}`,
    (seconds) => seconds > 0 && seconds <= LONGEST_TIMEOUT,
  ).describe(`Seconds that a call may go without a result or progress. Default ${DEFAULT_TIMEOUT}.`),
  disabled: yesOrNo.describe('Leaves this entry out.'),
};

/** The keys that MCP servers and webhooks have in common. */
export const TOOL_KEYS = {
  url: webUrl.describe('Where it is reached.'),
  authToken: text.describe('Sent as a bearer token.'),
  api_key: text.describe('Sent as X-API-KEY.'),
  headers: textsByName.describe('Sent with every request.'),
  ...POLICY_KEYS,
  fixed_arguments: nested(
    z.record(z.string(), z.unknown()).describe('Arguments that you set, and that the model never sees.'),
  ),
  show_data: yesOrNo.describe('Lays structured results out on the screen. Default: for the operator only.'),
};

export const TOOL_ALIASES = { auth_token: 'authToken', authtoken: 'authToken' } as const;

type ToolValues = Values<typeof TOOL_KEYS>;

export function readPolicy(
  values: Values<typeof POLICY_KEYS> & Pick<ToolValues, 'fixed_arguments' | 'show_data'>,
): ToolPolicy {
  const allowed = values.at('allowed_tools');
  // A list whose items were all commented out must not turn into "allow everything".
  if (!values.allowed_tools && allowed.value !== undefined) {
    throw allowed.error(
      'is blank.',
      'List the tools, write [] to allow none, or remove the key to allow all.',
    );
  }
  return {
    origin: allowed.source.origin,
    allowedTools: values.allowed_tools,
    approval: values.require_approval ?? 'sometimes',
    timeout: values.timeout ?? DEFAULT_TIMEOUT,
    fixedArguments: values.fixed_arguments && readFixedArguments(values.fixed_arguments),
    showData: values.show_data,
  };
}

function readFixedArguments(field: Field): JsonObject {
  warnOfMisplaced(field, 'no secrets');
  return Object.fromEntries(field.entries().map(([name, child]) => [name, readArgument(child)]));
}

/** A number stays a number, unless it has more digits than one can hold. */
function readArgument(field: Field): unknown {
  const { value, source, path } = field;
  if (typeof value === 'string') return expand(field.holding(value));
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    const typed = source.spelling?.(path);
    if (typed) return typed;
    throw field.error('is a number with too many digits to keep exactly.', 'Put it in quotes.');
  }
  if (Array.isArray(value)) return field.items().map(readArgument);
  if (!isObject(value)) return value;
  return Object.fromEntries(field.entries().map(([name, child]) => [name, readArgument(child)]));
}

/** Folds every kind of credential into headers, those in the URL too, since `fetch` refuses them there. */
export function readEndpoint(url: string, values: ToolValues): Endpoint {
  warnOfMisplaced(values.at('url'), 'nothing');
  for (const key of ['headers', 'authToken', 'api_key'] as const) warnOfMisplaced(values.at(key), 'all');
  const headers = new Map<string, [string, string]>();
  const add = (field: Field, name: string, value: string) => {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) {
      throw field.error('is not a legal header name.', 'Use letters, digits and hyphens.');
    }
    if (/[^\t\x20-\x7e]/.test(value)) {
      throw field.error(
        'holds a line break or a character that is not ASCII.',
        'Type or paste the value again as plain text.',
      );
    }
    if (headers.has(name.toLowerCase())) {
      throw field.error(`sets the ${name} header a second time.`, 'Remove one of the two.');
    }
    headers.set(name.toLowerCase(), [name, value]);
  };

  for (const [name, value] of Object.entries(values.headers ?? {})) {
    add(values.at('headers').at(name), name, value.trim());
  }
  if (values.authToken) {
    add(values.at('authToken'), 'Authorization', `Bearer ${values.authToken.replace(/^Bearer\s+/i, '')}`);
  }
  if (values.api_key) add(values.at('api_key'), 'X-API-KEY', values.api_key);

  const address = new URL(url);
  const login = basicAuthorization(address);
  if (login) add(values.at('url'), 'Authorization', login);
  address.username = address.password = '';
  return { url: address.href, headers: Object.fromEntries(headers.values()) };
}

/** Leaves out disabled entries before they are read, so that their variables need not be set. */
export function isEnabled(entry: Field): boolean {
  return !readValue(yesOrNo, entry.at('disabled'));
}

/** Two entries of one name would be told apart only by their order. */
export function withDistinctNames<Entry extends { name?: string }>(entries: Field<Entry>[]): Entry[] {
  const names = new Set<string>();
  for (const entry of entries) {
    const { name } = entry.value;
    if (name === undefined) continue;
    if (names.has(name))
      throw entry.error(`repeats the name "${name}".`, 'Give each entry a name of its own.');
    names.add(name);
  }
  return entries.map(({ value }) => value);
}
