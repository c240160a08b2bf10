import { BLOB_PATH } from '../../src/protocol/display.ts';

/** A tool's address as a URL, if it is http(s). Any other scheme could run script or read files. */
export function webUrl(address: string): URL | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url?.protocol === 'https:' || url?.protocol === 'http:' ? url : undefined;
}

/** The same, but a blob of the conversation at `link` is allowed too. */
export function mediaUrl(address: string, link: string): URL | undefined {
  if (!address.startsWith(BLOB_PATH)) return webUrl(address);
  const url = new URL(address, `${link}/`);
  return url.href.startsWith(`${link}/${BLOB_PATH}`) ? url : undefined;
}
