import type { AssetContext } from '../../assets/types.ts';
import { packageFile } from '../../base/package.ts';
import type { Embedder } from '../../retrieval/embedder.ts';
import { ModelWorker } from '../speech/workers/model-worker.ts';
import { DIMENSIONS, embedderFiles, MODEL } from './files.ts';
import type { Request } from './thread.ts';

/** Far more than a token ever takes, so that a huge text is not tokenised only to be cut. */
const CHARACTERS_PER_TOKEN = 10;

export async function loadEmbedder(assets: AssetContext): Promise<Embedder> {
  const script = packageFile('dist/providers/embeddings/thread.js');
  const worker = new ModelWorker<Request, Float32Array>(
    'The embedding model',
    script,
    await embedderFiles(assets),
  );
  await worker.warmUp({ text: 'Hello.', tokens: 8 });
  return {
    id: MODEL.sha256.slice(0, 16),
    dimensions: DIMENSIONS,
    embed: (text, tokens, signal) =>
      worker.run({ text: text.slice(0, tokens * CHARACTERS_PER_TOKEN), tokens }, signal),
    close: () => worker.close(),
  };
}
