import { setMaxListeners } from 'node:events';
import { resolve } from 'node:path';
import envPaths from 'env-paths';
import type { AssetContext } from './types.ts';

interface Options extends Pick<AssetContext, 'fetch' | 'openSocket' | 'warn' | 'task' | 'signal'> {
  env: Record<string, string | undefined>;
}

export function assetContext({ env, ...rest }: Options): AssetContext {
  // A first start runs a dozen downloads and installs at once, each listening to this.
  setMaxListeners(0, rest.signal);
  return {
    ...rest,
    cache: resolve(env.COMPERE_CACHE || envPaths('compere', { suffix: '' }).cache),
    modelsFolder: env.COMPERE_MODELS ? resolve(env.COMPERE_MODELS) : undefined,
    hub: {
      url: (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, ''),
      token: env.HF_TOKEN || undefined,
    },
  };
}
