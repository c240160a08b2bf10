import type { Context } from 'hono';

/** Media that a tool returned inline. Browsers need ranges to seek in it, and Safari to play it at all. */
export function blobResponse(
  c: Context,
  { mediaType, data }: { mediaType: string; data: Uint8Array },
): Response {
  const headers = {
    'Content-Type': mediaType,
    'Accept-Ranges': 'bytes',
    'Cache-Control': 'no-store',
    // An SVG opened in its own tab must not run as one of our pages.
    'Content-Security-Policy': "sandbox; default-src 'none'; style-src 'unsafe-inline'; media-src 'self'",
  };
  const bytes = data as Uint8Array<ArrayBuffer>;
  const [, first, last] = /^bytes=(\d+)-(\d*)$/.exec(c.req.header('range') ?? '') ?? [];
  if (first === undefined) return c.body(bytes, 200, headers);

  const start = Number(first);
  const end = Math.min(last ? Number(last) : bytes.length, bytes.length - 1);
  if (start > end) return c.body(null, 416, { 'Content-Range': `bytes */${bytes.length}` });
  return c.body(bytes.subarray(start, end + 1), 206, {
    ...headers,
    'Content-Range': `bytes ${start}-${end}/${bytes.length}`,
  });
}
