import { useEffect, useMemo } from 'preact/hooks';
import { request } from './api.ts';

/** Refuses at once what the server would refuse only after the upload. */
export async function base64Of(file: File, megabytes: number): Promise<string> {
  if (file.size > megabytes * 1e6)
    throw new Error(`${file.name} is over ${megabytes} MB. Choose a smaller file.`);
  if (file.size === 0) throw new Error(`${file.name} is empty.`);
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    reader.onload = resolve;
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
  return String(reader.result).replace(/^.*?base64,/, '');
}

/** A link or an image cannot send the token, so what it shows is fetched first. The caller revokes the URL. */
export async function blobUrl(address: string, signal?: AbortSignal): Promise<string> {
  return URL.createObjectURL(await (await request(`GET ${address}`, undefined, { signal })).blob());
}

export async function download(address: string, name: string): Promise<void> {
  const href = await blobUrl(address);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}

/** An address for the blob, which lasts as long as the component shows it. */
export function useObjectUrl(blob: Blob | undefined): string | undefined {
  const url = useMemo(() => blob && URL.createObjectURL(blob), [blob]);
  useEffect(() => () => url && URL.revokeObjectURL(url), [url]);
  return url;
}
