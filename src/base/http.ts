/** The one way out to the network. It is injected everywhere; the linter forbids the global. */
export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

export function isWebUrl(url: string): boolean {
  return /^https?:\/\//i.test(url) && URL.canParse(url);
}
