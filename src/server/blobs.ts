import type { Context } from 'hono';
import type { StoredBlob } from '../store/conversations.ts';
import { streamOf } from './downloads.ts';

/** Media that a tool returned inline. Browsers need ranges to seek in it, and Safari to play it at all. */
export function blobResponse(c: Context, { mediaType, size, read }: StoredBlob): Response {
  const [, first, last] = /^bytes=(\d+)-(\d*)$/.exec(c.req.header('range') ?? '') ?? [];
  const isPart = first !== undefined;
  const start = Number(first ?? 0);
  const end = Math.min(last ? Number(last) + 1 : size, size);
  if (isPart && start >= end) return c.body(null, 416, { 'Content-Range': `bytes */${size}` });
  return c.body(streamOf(read(start, end)), isPart ? 206 : 200, {
    'Content-Type': mediaType,
    'Content-Length': String(end - start),
    'Accept-Ranges': 'bytes',
    'Cache-Control': 'no-store',
    // An SVG opened in its own tab must not run as one of our pages.
    'Content-Security-Policy': "sandbox; default-src 'none'; style-src 'unsafe-inline'; media-src 'self'",
    ...(isPart && { 'Content-Range': `bytes ${start}-${end - 1}/${size}` }),
  });
}
