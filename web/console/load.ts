import { useEffect, useRef, useState } from 'preact/hooks';
import { api, request, withQuery } from './api.ts';
import type { Query } from './route.ts';

export interface Loading<Value> {
  /** It stays while it is loaded again, and if that fails. */
  value?: Value;
  error?: string;
  isBusy: boolean;
  reload(): void;
}

const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** Loads afresh whenever `key` changes. */
export function useLoad<Value>(key: string, load: (signal: AbortSignal, before?: Value) => Promise<Value>) {
  const [round, setRound] = useState(0);
  const [last, setLast] = useState<{ key: string; round: number; value?: Value; error?: string }>();
  const current = last?.key === key ? last : undefined;

  useEffect(() => {
    const loading = new AbortController();
    const settle = (outcome: { value?: Value; error?: string }) =>
      loading.signal.aborted || setLast({ key, round, value: current?.value, ...outcome });
    load(loading.signal, current?.value).then(
      (value) => settle({ value }),
      (error) => settle({ error: messageOf(error) }),
    );
    return () => loading.abort();
  }, [key, round]);

  return {
    value: current?.value,
    error: current?.error,
    isBusy: current?.round !== round,
    reload: () => setRound((round) => round + 1),
    /** Takes a newer value that came by another request. */
    put: (value: Value) => setLast({ key, round, value }),
  };
}

export function useData<Data>(address: string) {
  return useLoad(address, (signal) => api<Data>(`GET ${address}`, undefined, { signal }));
}

export interface Paged<Item> extends Loading<Item[]> {
  /** Undefined on the last page. */
  more?(): void;
  /** Goes back to the first page. */
  restart(): void;
}

/** A list that grows a page at a time. `reload` reads its last page again. */
export function usePages<Item>(address: string, query: Query = {}): Paged<Item> {
  type Page = { after?: string; data: Item[]; next?: string };
  const key = withQuery(address, query);
  const wanted = useRef<{ key: string; after?: string }>({ key });
  if (wanted.current.key !== key) wanted.current = { key };

  const pages = useLoad<Page[]>(key, async (signal, before = []) => {
    const { after } = wanted.current;
    const response = await request(`GET ${withQuery(address, { ...query, after })}`, undefined, { signal });
    const kept = after ? before.filter((page) => page.after !== after) : [];
    return [...kept, { ...(await response.json()), after }];
  });
  const next = pages.value?.at(-1)?.next;
  const read = (after?: string) => () => {
    wanted.current = { key, after };
    pages.reload();
  };
  const value = pages.value?.flatMap(({ data }) => data);
  return { ...pages, value, more: next ? read(next) : undefined, restart: read() };
}

/** Reloads a while after each answer, so that a slow server is not asked faster than it answers. */
export function useRefresh({ isBusy, reload }: Loading<unknown>, ms: number, isOn = true): void {
  useEffect(() => {
    if (!isOn || isBusy) return;
    const timer = setInterval(() => document.hidden || reload(), ms);
    return () => clearInterval(timer);
  }, [isOn, isBusy]);
}

/** Something that the operator sets off, one at a time. */
export function useAction() {
  const [state, setState] = useState<{ isBusy?: boolean; error?: string }>({});
  return {
    ...state,
    async run(action: () => unknown): Promise<void> {
      if (state.isBusy) return;
      setState({ isBusy: true });
      try {
        await action();
        setState({});
      } catch (error) {
        setState({ error: messageOf(error) });
      }
    },
    clear: () => setState({}),
  };
}
