import { unescape as percentDecode } from 'node:querystring';
import type { ToolPolicy } from './agent.ts';
import type { Field } from './field.ts';
import { readValue, type Values } from './keys.ts';
import { numeric, oneOf, text, texts, textsByName, webUrl, yesOrNo } from './values.ts';

export const DEFAULT_TIMEOUT = 30;
const LONGEST_TIMEOUT = 86_400;

/** The keys that MCP servers and webhooks have in common. */
export const TOOL_KEYS = {
  url: webUrl.describe('Where it is reached.'),
  authToken: text.describe('Sent as a bearer token.'),
  api_key: text.describe('Sent as X-API-KEY.'),
  headers: textsByName.describe('Sent with every request.'),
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

export const TOOL_ALIASES = { auth_token: 'authToken', authtoken: 'authToken' } as const;

type ToolValues = Values<typeof TOOL_KEYS>;

export function readPolicy(values: ToolValues): ToolPolicy {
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
  };
}

/** Folds every kind of credential into headers, those in the URL too, since `fetch` refuses them there. */
export function readEndpoint(
  url: string,
  values: ToolValues,
): { url: string; headers: Record<string, string> } {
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
  if (address.username || address.password) {
    const login = percentDecode(`${address.username}:${address.password}`);
    add(values.at('url'), 'Authorization', `Basic ${Buffer.from(login).toString('base64')}`);
    address.username = address.password = '';
  }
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
