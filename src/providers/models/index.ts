import type { RemoteModelChoice } from '../../config/agent.ts';
import type { Model } from '../../reasoning/model.ts';
import { connect } from './providers.ts';
import { RemoteModel } from './remote-model.ts';
import type { ModelContext } from './types.ts';

/** It makes no request, unless it must ask for a model's name. */
export async function loadRemoteModel(choice: RemoteModelChoice, context: ModelContext): Promise<Model> {
  return new RemoteModel(choice, await connect(choice, context), context);
}
