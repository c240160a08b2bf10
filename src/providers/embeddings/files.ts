import { hubFile } from '../../assets/download.ts';
import { engine } from '../../assets/engines.ts';
import type { AssetContext, HubFile } from '../../assets/types.ts';

const MINILM = { repo: 'Xenova/all-MiniLM-L6-v2', revision: 'main' };

export const DIMENSIONS = 384;

export const MODEL: HubFile = {
  ...MINILM,
  path: 'onnx/model_quantized.onnx',
  sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
  bytes: 22_972_370,
};

const TOKENIZER: HubFile = {
  ...MINILM,
  path: 'tokenizer.json',
  sha256: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
  bytes: 711_661,
};

export interface EmbedderFiles {
  runtime: string;
  model: string;
  tokenizer: string;
}

/** Downloads what is not in the cache. */
export async function embedderFiles(assets: AssetContext): Promise<EmbedderFiles> {
  const [model, tokenizer] = await Promise.all([hubFile(MODEL, assets), hubFile(TOKENIZER, assets)]);
  return { model, tokenizer, runtime: await engine('onnx', assets) };
}
