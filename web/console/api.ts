const TOKEN = 'compere-api-token';

type Standing = 'in' | 'out' | 'refused';
type Route = `${'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} ${string}`;
type Options = Pick<RequestInit, 'signal' | 'keepalive'>;

/** Its message is the API's `detail`. */
class Refusal extends Error {
  readonly status: number;

  constructor(status: number, detail: string) {
    super(detail);
    this.status = status;
  }
}

let onChange: (standing: Standing) => void = () => {};

/** The token lasts as long as the tab. */
export const operator = {
  state: (): Standing => (sessionStorage.getItem(TOKEN) ? 'in' : 'out'),
  watch(listener: typeof onChange): void {
    onChange = listener;
  },
  async signIn(token: string): Promise<void> {
    await send('GET /v1/settings', token);
    sessionStorage.setItem(TOKEN, token);
    onChange('in');
  },
  signOut(standing: Standing = 'out'): void {
    sessionStorage.removeItem(TOKEN);
    onChange(standing);
  },
};

async function send(route: Route, token: string, body?: object, options?: Options): Promise<Response> {
  const [method, address = ''] = route.split(' ');
  const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' };
  const response = await fetch(address, { ...options, method, headers, body: JSON.stringify(body) }).catch(
    () => Promise.reject(new Error('The server did not answer. Check that it is running, and try again.')),
  );
  if (response.ok) return response;
  // A proxy's own error page is not JSON.
  const problem: { detail?: string } = await response.json().catch(() => ({}));
  throw new Refusal(response.status, problem.detail ?? `The server answered with status ${response.status}.`);
}

export async function request(route: Route, body?: object, options?: Options): Promise<Response> {
  try {
    return await send(route, sessionStorage.getItem(TOKEN) ?? '', body, options);
  } catch (error) {
    if (isStatus(error, 401) && operator.state() === 'in') operator.signOut('refused');
    throw error;
  }
}

/** The `data` of a route's answer. */
export async function api<Data>(route: Route, body?: object, options?: Options): Promise<Data> {
  return (await (await request(route, body, options)).json()).data;
}

export function isStatus(error: unknown, status: number): boolean {
  return error instanceof Refusal && error.status === status;
}

/** A path whose values are escaped, since a profile or a tool may have any name. */
export function path(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/** Leaves out what is empty. */
export function withQuery(address: string, values: Record<string, string | undefined>): string {
  const query = new URLSearchParams(
    Object.entries(values).flatMap(([key, value]) => (value ? [[key, value]] : [])),
  );
  return query.size > 0 ? `${address}?${query}` : address;
}

/** The way to end a session, which still works once the operator has signed out or the tab is closing. */
export function stopperOf(id: string): () => Promise<Response> {
  const token = sessionStorage.getItem(TOKEN) ?? '';
  return () => send('POST /v1/interactive/stop_sessions', token, { session_ids: [id] }, { keepalive: true });
}
