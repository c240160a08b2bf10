import type { HubFile } from '../../assets/types.ts';
import { chatML } from './prompt/chat-ml.ts';

/** The files of a model that is published only as safetensors. */
export type Checkpoint = Record<'config' | 'tokenizer' | 'weights', HubFile>;

export interface BuiltInModel {
  name: string;
  /** In Jinja. It replaces any in the model's file. */
  chatTemplate: string;
  source: { gguf: HubFile } | { checkpoint: Checkpoint };
}

const SMOLLM2_REPO = { repo: 'HuggingFaceTB/SmolLM2-1.7B-Instruct', revision: 'main' };

/** Best first. */
export const BUILT_IN_MODELS: readonly BuiltInModel[] = [
  {
    name: 'qwen3-1.7b',
    // An empty thought turns thinking off. Qwen's own template drops it from past replies, which spoils the cache.
    chatTemplate: chatML('<think>\n\n</think>\n\n'),
    source: {
      gguf: {
        repo: 'unsloth/Qwen3-1.7B-GGUF',
        revision: 'd7f544eead698dbd1f15126ef60b45a1e1933222',
        path: 'Qwen3-1.7B-Q4_K_M.gguf',
        sha256: 'b139949c5bd74937ad8ed8c8cf3d9ffb1e99c866c823204dc42c0d91fa181897',
        bytes: 1_107_409_472,
      },
    },
  },
  {
    name: 'smollm2-1.7b',
    chatTemplate: chatML(),
    source: {
      checkpoint: {
        config: {
          ...SMOLLM2_REPO,
          path: 'config.json',
          sha256: '994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea',
          bytes: 908,
        },
        tokenizer: {
          ...SMOLLM2_REPO,
          path: 'tokenizer.json',
          sha256: '9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c',
          bytes: 2_104_556,
        },
        weights: {
          ...SMOLLM2_REPO,
          path: 'model.safetensors',
          sha256: 'f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8',
          bytes: 3_422_777_952,
        },
      },
    },
  },
];
