import * as z from 'zod/mini';
import { DONE } from '../../base/abort.ts';
import { CompereError, usageError } from '../../base/errors.ts';
import { parseJson } from '../../base/json.ts';
import type { RemoteModelChoice } from '../../config/agent.ts';
import { bearer } from './addresses.ts';
import { describeFailure, readFault, refusalIn } from './failures.ts';
import { bodyOf } from './streams.ts';
import type { ModelContext } from './types.ts';

const PATIENCE = 10_000;
const NAME_ONE = 'Check that the address ends in /v1, or name a model with --llm-model.';
/** LM Studio and Ollama list these among the rest. */
const CANNOT_CHAT = /embed|rerank|whisper|\btts\b/i;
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
    const { signal } = request;
    const response = await fetch(`${baseUrl}/models`, { headers: bearer(choice.apiKey), signal });
    if (!response.ok && response.status !== 404) throw await refusalIn(response, signal);
    const listed = Listing.safeParse(parseJson(await bodyOf(response, signal))).data?.data ?? [];
    const name = listed.find(({ id }) => !CANNOT_CHAT.test(id))?.id;
    if (!name) throw usageError('The model server lists no models that can chat.', NAME_ONE);
    return name;
  } catch (error) {
    throw error instanceof CompereError ? error : describeFailure(readFault(error), { choice, baseUrl });
  } finally {
    cancel();
    request.abort(DONE);
  }
}
