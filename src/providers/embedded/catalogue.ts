import type { HubFile } from '../../assets/types.ts';
import { chatML } from './prompt/chat-ml.ts';

/** The files of a model that is published only as safetensors. */
export interface Checkpoint {
  config: HubFile;
  tokenizer: HubFile;
  weights: [HubFile, ...HubFile[]];
}

export interface BuiltInModel {
  name: string;
  /** In Jinja. It replaces any in the model's file. */
  chatTemplate: string;
  source: { gguf: HubFile } | { checkpoint: Checkpoint };
}

const SMOLLM3_REPO = {
  repo: 'HuggingFaceTB/SmolLM3-3B',
  revision: 'fcdab600285a1a9288ed2b08a38e2499bb9cca79',
};
const SMOLLM2_REPO = { repo: 'HuggingFaceTB/SmolLM2-1.7B-Instruct', revision: 'main' };

/** The first is the default. The others are used only by name. */
export const BUILT_IN_MODELS: readonly BuiltInModel[] = [
  {
    name: 'smollm3-3b',
    // An empty thought turns thinking off.
    chatTemplate: chatML('<think>\n\n</think>\n'),
    source: {
      checkpoint: {
        config: {
          ...SMOLLM3_REPO,
          path: 'config.json',
          sha256: 'c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1',
          bytes: 1915,
        },
        tokenizer: {
          ...SMOLLM3_REPO,
          path: 'tokenizer.json',
          sha256: '7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005',
          bytes: 17_208_819,
        },
        weights: [
          {
            ...SMOLLM3_REPO,
            path: 'model-00001-of-00002.safetensors',
            sha256: 'e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd',
            bytes: 4_966_315_264,
          },
          {
            ...SMOLLM3_REPO,
            path: 'model-00002-of-00002.safetensors',
            sha256: '6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43',
            bytes: 1_183_919_744,
          },
        ],
      },
    },
  },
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
        weights: [
          {
            ...SMOLLM2_REPO,
            path: 'model.safetensors',
            sha256: 'f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8',
            bytes: 3_422_777_952,
          },
        ],
      },
    },
  },
];
