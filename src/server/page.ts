import { readFile } from 'node:fs/promises';
import { serveStatic } from '@hono/node-server/serve-static';
import type { Context, MiddlewareHandler } from 'hono';
import { packageFile } from '../base/package.ts';

const POLICY = [
  "default-src 'self'",
  // A 3D face may need a mesh decoder, and its textures are read as blobs.
  "script-src 'self' 'wasm-unsafe-eval'",
  "connect-src 'self' blob:",
  "img-src 'self' http: https: data: blob:",
  "media-src 'self' http: https: data: blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "object-src 'none'",
];

/** The stage, which only `sites` may put in a frame. */
export async function pageResponse(
  c: Context,
  status: 200 | 404,
  sites: readonly string[],
): Promise<Response> {
  const policy = [...POLICY, `frame-ancestors ${sites.join(' ') || "'none'"}`].join('; ');
  const page = await readFile(packageFile('dist/web/index.html'), 'utf8');
  return c.html(page, status, { 'Content-Security-Policy': policy, 'Cache-Control': 'no-store' });
}

export function builtFiles(caching: string): MiddlewareHandler {
  const serve = serveStatic({ root: packageFile('dist/web'), precompressed: true });
  return (c, next) => {
    c.header('Cache-Control', caching);
    return serve(c, next);
  };
}
