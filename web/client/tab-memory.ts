/** Kept until the tab closes. A browser may deny storage, above all in a frame; nothing is then remembered. */
export function tabMemory(name: string) {
  const key = `compere:${name}`;
  const attempt = <T>(use: () => T) => {
    try {
      return use();
    } catch {
      return undefined;
    }
  };
  return {
    get: () => attempt(() => sessionStorage.getItem(key)),
    set: (value: string) => attempt(() => sessionStorage.setItem(key, value)),
    clear: () => attempt(() => sessionStorage.removeItem(key)),
  };
}
