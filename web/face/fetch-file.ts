export async function fetchFile(url: string, signal: AbortSignal): Promise<Response> {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(`The presenter’s picture could not be loaded (${response.status}).`);
  return response;
}
