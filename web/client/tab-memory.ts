/** A value that outlasts the page. */
export interface Memory<Value> {
  get(): Value | undefined;
  set(value: Value | undefined): void;
}

/** Kept until the tab closes. A browser may deny storage, above all in a frame; it then lasts as long as the page. */
export function tabMemory<Value>(name: string): Memory<Value> {
  const key = `compere:${name}`;
  const fallback = pageMemory<Value>();
  return {
    get() {
      try {
        return fallback.get() ?? JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? undefined;
      } catch {
        return undefined;
      }
    },
    set(value) {
      try {
        if (value === undefined) sessionStorage.removeItem(key);
        else sessionStorage.setItem(key, JSON.stringify(value));
        fallback.set(undefined);
      } catch {
        fallback.set(value);
      }
    },
  };
}

/** For a kiosk, which must leave nothing in the browser. */
export function pageMemory<Value>(value?: Value): Memory<Value> {
  return { get: () => value, set: (next) => void (value = next) };
}
