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
  "font-src 'self' http: https:",
  "base-uri 'none'",
  "form-action 'none'",
  "object-src 'none'",
];

/** The console holds the operator's token, so it loads nothing from anywhere else. */
const CONSOLE_POLICY = [
  "default-src 'self'",
  "img-src 'self' data: blob:",
  "media-src 'self' data: blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "object-src 'none'",
  "frame-ancestors 'none'",
];

/** The stage, which only `sites` may put in a frame. */
export function pageResponse(
  c: Context,
  status: 200 | 404 | 503,
  sites: readonly string[],
): Promise<Response> {
  return htmlResponse(c, 'index.html', status, [...POLICY, `frame-ancestors ${sites.join(' ') || "'none'"}`]);
}

export function consoleResponse(c: Context): Promise<Response> {
  return htmlResponse(c, 'console.html', 200, CONSOLE_POLICY);
}

async function htmlResponse(
  c: Context,
  file: string,
  status: 200 | 404 | 503,
  policy: string[],
): Promise<Response> {
  const page = await readFile(packageFile(`dist/web/${file}`), 'utf8');
  return c.html(page, status, { 'Content-Security-Policy': policy.join('; '), 'Cache-Control': 'no-store' });
}

export function builtFiles(caching: string): MiddlewareHandler {
  const serve = serveStatic({ root: packageFile('dist/web'), precompressed: true });
  return (c, next) => {
    c.header('Cache-Control', caching);
    return serve(c, next);
  };
}
