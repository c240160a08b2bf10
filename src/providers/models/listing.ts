import { z } from 'zod';
import { CompereError, usageError } from '../../base/errors.ts';
import { parseJson } from '../../base/json.ts';
import type { RemoteModelChoice } from '../../config/agent.ts';
import { describeFailure, readFault } from './failures.ts';
import type { ModelContext } from './types.ts';

const PATIENCE = 10_000;
const NAME_ONE = 'Check that the address ends in /v1, or name a model with --llm-model.';
const Listing = z.object({ data: z.array(z.object({ id: z.string() })) });

export async function firstListedModel(
  choice: RemoteModelChoice,
  baseUrl: string,
  { fetch, clock }: ModelContext,
): Promise<string> {
  const request = new AbortController();
  const cancel = clock.after(PATIENCE, () =>
    request.abort(
      new CompereError('timeout', 'The model server did not list its models.', { remedy: NAME_ONE }),
    ),
  );
  try {
    const headers: Record<string, string> = choice.apiKey ? { authorization: `Bearer ${choice.apiKey}` } : {};
    const response = await fetch(`${baseUrl}/models`, { headers, signal: request.signal });
    const responseBody = await response.text();
    if (!response.ok && response.status !== 404) throw { statusCode: response.status, responseBody };
    const name = Listing.safeParse(parseJson(responseBody)).data?.data[0]?.id;
    if (!name) throw usageError('The model server lists no models.', NAME_ONE);
    return name;
  } catch (error) {
    throw error instanceof CompereError ? error : describeFailure(readFault(error), { choice, baseUrl });
  } finally {
    cancel();
  }
}
