import { open, readFile } from 'node:fs/promises';
import { z } from 'zod';
import { chatML } from '../prompt/chat-ml.ts';
import { field, ggufHeader, padding, type TensorInfo } from './gguf.ts';
import { encodedBytes, F32, Q4_0, Q8_0 } from './quantize.ts';
import { listTensors, readValues, type StoredTensor } from './safetensors.ts';

/** The paths of a SmolLM checkpoint's files, and of the GGUF file to make of them. */
export interface Conversion {
  config: string;
  tokenizer: string;
  weights: string[];
  output: string;
}

const Config = z.object({
  model_type: z.enum(['llama', 'smollm3']),
  hidden_size: z.int(),
  intermediate_size: z.int(),
  num_hidden_layers: z.int(),
  num_attention_heads: z.int(),
  num_key_value_heads: z.int(),
  max_position_embeddings: z.int(),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
  bos_token_id: z.int(),
  eos_token_id: z.int(),
});
type Config = z.infer<typeof Config>;

const Tokenizer = z.object({
  added_tokens: z.array(z.object({ id: z.int(), content: z.string() })),
  model: z.object({
    vocab: z.record(z.string(), z.int()),
    merges: z.array(z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(' '))])),
  }),
});

/** llama.cpp's names for the ways that each family splits text. SmolLM2 is of the type `llama`. */
const PRE_TOKENIZERS = { llama: 'smollm', smollm3: 'smaug-bpe' };

const GGUF_NAMES: Record<string, string> = {
  embed_tokens: 'token_embd',
  norm: 'output_norm',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  'self_attn.q_proj': 'attn_q',
  'self_attn.k_proj': 'attn_k',
  'self_attn.v_proj': 'attn_v',
  'self_attn.o_proj': 'attn_output',
  'mlp.gate_proj': 'ffn_gate',
  'mlp.up_proj': 'ffn_up',
  'mlp.down_proj': 'ffn_down',
};
const TOKEN_TYPE = { normal: 1, control: 3 };
const MOSTLY_Q4_0 = 2;

interface Tensor extends TensorInfo {
  stored: StoredTensor;
}

/** Writes the checkpoint as GGUF. `progress` is told how many bytes of the weights have been read. */
export async function convertSmolLM(paths: Conversion, progress: (bytes: number) => void): Promise<void> {
  const config = Config.parse(JSON.parse(await readFile(paths.config, 'utf8')));
  const tokenizer = Tokenizer.parse(JSON.parse(await readFile(paths.tokenizer, 'utf8')));
  const inputs = await Promise.all(paths.weights.map((path) => open(path)));
  const output = await open(paths.output, 'w');
  try {
    const tensors = (await Promise.all(inputs.map(listTensors))).flat().map(plan);
    await output.appendFile(
      ggufHeader({ ...architecture(config), ...vocabulary(tokenizer, config) }, tensors),
    );
    let read = 0;
    for (const tensor of tensors) {
      let written = 0;
      for await (const values of slices(tensor, config)) {
        const bytes = Buffer.alloc(encodedBytes(tensor.encoding, values.length));
        tensor.encoding.encode(values, bytes);
        await output.appendFile(bytes);
        written += bytes.length;
        read += values.length * 2;
      }
      await output.appendFile(padding(written));
      progress(read);
    }
    await output.sync();
  } finally {
    await Promise.all([...inputs, output].map((file) => file.close()));
  }
}

function plan(stored: StoredTensor): Tensor {
  const [, layer, part = ''] = /^model\.(?:layers\.(\d+)\.)?(.+)\.weight$/.exec(stored.name) ?? [];
  const name = GGUF_NAMES[part];
  if (!name) throw new Error(`the tensor ${stored.name} is no part of SmolLM`);
  // The embeddings are also the output layer, where rounding does the most harm.
  const matrix = layer ? Q4_0 : Q8_0;
  return {
    name: `${layer ? `blk.${layer}.` : ''}${name}.weight`,
    shape: stored.shape,
    encoding: stored.shape.length === 1 ? F32 : matrix,
    stored,
  };
}

/** A tensor's values in GGUF's order, one attention head's worth of rows at a time. */
async function* slices(tensor: Tensor, config: Config): AsyncGenerator<Float32Array> {
  const [rows, columns] = tensor.shape.length === 1 ? [1, ...tensor.shape] : tensor.shape;
  const headRows = config.hidden_size / config.num_attention_heads;
  const rotary = /attn_[qk]\./.test(tensor.name);
  for (let row = 0; rows && columns && row < rows; row += headRows) {
    const count = Math.min(headRows, rows - row) * columns;
    const values = await readValues(tensor.stored, row * columns, count);
    yield rotary ? interleaveHalves(values, columns) : values;
  }
}

/** Hugging Face rotates a head's first half against its second; llama.cpp rotates neighbouring rows. */
function interleaveHalves(head: Float32Array, columns: number): Float32Array {
  const rows = head.length / columns;
  const interleaved = new Float32Array(head.length);
  for (let row = 0; row < rows; row++) {
    const source = (row >> 1) + (row % 2) * (rows / 2);
    interleaved.set(head.subarray(source * columns, (source + 1) * columns), row * columns);
  }
  return interleaved;
}

function architecture(config: Config): Record<string, Buffer> {
  const family = config.model_type;
  return {
    'general.architecture': field.string(family),
    'general.file_type': field.uint(MOSTLY_Q4_0),
    [`${family}.block_count`]: field.uint(config.num_hidden_layers),
    [`${family}.context_length`]: field.uint(config.max_position_embeddings),
    [`${family}.embedding_length`]: field.uint(config.hidden_size),
    [`${family}.feed_forward_length`]: field.uint(config.intermediate_size),
    [`${family}.attention.head_count`]: field.uint(config.num_attention_heads),
    [`${family}.attention.head_count_kv`]: field.uint(config.num_key_value_heads),
    [`${family}.attention.layer_norm_rms_epsilon`]: field.float(config.rms_norm_eps),
    [`${family}.rope.freq_base`]: field.float(config.rope_theta),
  };
}

function vocabulary(tokenizer: z.infer<typeof Tokenizer>, config: Config): Record<string, Buffer> {
  const added = Object.fromEntries(tokenizer.added_tokens.map(({ content, id }) => [content, id]));
  const tokens = Object.entries({ ...tokenizer.model.vocab, ...added }).sort(([, a], [, b]) => a - b);
  const control = new Set(tokenizer.added_tokens.map(({ id }) => id));
  return {
    'tokenizer.ggml.model': field.string('gpt2'),
    'tokenizer.ggml.pre': field.string(PRE_TOKENIZERS[config.model_type]),
    'tokenizer.ggml.tokens': field.strings(tokens.map(([text]) => text)),
    'tokenizer.ggml.token_type': field.ints(
      tokens.map(([, id]) => (control.has(id) ? TOKEN_TYPE.control : TOKEN_TYPE.normal)),
    ),
    'tokenizer.ggml.merges': field.strings(tokenizer.model.merges),
    'tokenizer.ggml.bos_token_id': field.uint(config.bos_token_id),
    'tokenizer.ggml.eos_token_id': field.uint(config.eos_token_id),
    'tokenizer.ggml.add_bos_token': field.bool(false),
    'tokenizer.chat_template': field.string(chatML()),
  };
}
