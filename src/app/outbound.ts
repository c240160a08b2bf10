import type { Fetch } from '../base/http.ts';

/** Every request that Compere makes leaves through here. */
export const outboundFetch: Fetch = (input, init) => fetch(input, init);
