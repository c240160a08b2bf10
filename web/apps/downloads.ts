import type { ReadResourceResult } from '@modelcontextprotocol/client';
import type { McpUiDownloadFileRequest } from '@modelcontextprotocol/ext-apps/app-bridge';
import { webUrl } from '../client/urls.ts';
import type { Relay } from './relay.ts';

const KEPT_MS = 60_000;

type Item = McpUiDownloadFileRequest['params']['contents'][number];

/** Saves a file that an app has made or that its server holds. A web address is opened in a new tab. */
export async function download(item: Item, relay: Relay): Promise<void> {
  if (item.type === 'resource') return saveFile(item.resource);
  const address = webUrl(item.uri);
  if (address) return void open(address, '_blank', 'noopener,noreferrer');
  const { contents } = (await relay({ type: 'read_resource', uri: item.uri })) as ReadResourceResult;
  for (const file of contents) saveFile(file);
}

function saveFile(file: ReadResourceResult['contents'][number]): void {
  const data = 'text' in file ? file.text : Uint8Array.from(atob(file.blob), (byte) => byte.charCodeAt(0));
  const link = document.createElement('a');
  // The address has our origin, so its type must never let a browser show it as a page.
  link.href = URL.createObjectURL(new Blob([data], { type: 'application/octet-stream' }));
  link.download = nameIn(file.uri);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MS);
}

function nameIn(uri: string): string {
  const name = uri.split('/').at(-1) || 'download';
  // Unlike `decodeURIComponent`, this takes a bare percent sign as it stands.
  return new URLSearchParams(`name=${name.replace(/[+&]/g, encodeURIComponent)}`).get('name') ?? name;
}
