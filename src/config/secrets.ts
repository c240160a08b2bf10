/** Headers that say what a message is, not who sends it. */
const PUBLIC_HEADER = /^(accept(-.*)?|content-.*|user-agent|cache-control|origin|referer)$/i;
const SECRET_NAME = /key|token|secret|password|auth|sig|code/i;
/** Blanking out anything shorter would garble ordinary text. */
const SHORTEST_SECRET = 6;

/** The credentials in the headers and query of an endpoint, in the forms in which they may be echoed. */
export function secretsOf({ url, headers }: { url: string; headers: Record<string, string> }): string[] {
  const inHeaders = Object.entries(headers)
    .filter(([name]) => !PUBLIC_HEADER.test(name))
    .map(([, value]) => value.replace(/^(Bearer|Basic|Token) +/i, ''));
  const inQuery = [...new URL(url).searchParams]
    .filter(([name]) => SECRET_NAME.test(name))
    .flatMap(([, value]) => [value, encodeURIComponent(value)]);
  return [...new Set([...inHeaders, ...inQuery])].filter((secret) => secret.length >= SHORTEST_SECRET);
}

/** A URL without the parts that usually hold secrets. */
export function discreet(url: string): string {
  return url.replace(/(?<=\/\/)[^/?#]*@/, '***@').replace(/([?&#][^=&#]*=)[^&#]*/g, '$1***');
}
