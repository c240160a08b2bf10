import { createHash } from 'node:crypto';

const WIDTH = 32;
const CONTROL = ['<|endoftext|>', '<|im_start|>', '<|im_end|>'];

/** The 256 characters that stand for bytes in a GPT-2 vocabulary. */
function byteTokens(): string[] {
  let spare = 256;
  const printable = (byte: number) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  return Array.from({ length: 256 }, (_, byte) => String.fromCodePoint(printable(byte) ? byte : spare++));
}

/** A SmolLM2 checkpoint of one small layer with seeded random weights. It writes nonsense, quickly. */
export function tinyCheckpoint(): Record<'config' | 'tokenizer' | 'weights', Buffer> {
  const tokens = [...CONTROL, ...byteTokens(), 'ab'];
  const config = {
    model_type: 'llama',
    hidden_size: WIDTH,
    intermediate_size: 2 * WIDTH,
    num_hidden_layers: 1,
    num_attention_heads: 2,
    num_key_value_heads: 1,
    max_position_embeddings: 8192,
    rms_norm_eps: 1e-5,
    rope_theta: 10_000,
    bos_token_id: 1,
    eos_token_id: 2,
  };
  const tokenizer = {
    added_tokens: CONTROL.map((content, id) => ({ id, content, special: true })),
    model: { vocab: Object.fromEntries(tokens.map((token, id) => [token, id])), merges: ['a b'] },
  };
  const weights = safetensors({
    embed_tokens: [tokens.length, WIDTH],
    norm: [WIDTH],
    'layers.0.input_layernorm': [WIDTH],
    'layers.0.post_attention_layernorm': [WIDTH],
    'layers.0.self_attn.q_proj': [WIDTH, WIDTH],
    'layers.0.self_attn.k_proj': [WIDTH / 2, WIDTH],
    'layers.0.self_attn.v_proj': [WIDTH / 2, WIDTH],
    'layers.0.self_attn.o_proj': [WIDTH, WIDTH],
    'layers.0.mlp.gate_proj': [2 * WIDTH, WIDTH],
    'layers.0.mlp.up_proj': [2 * WIDTH, WIDTH],
    'layers.0.mlp.down_proj': [WIDTH, 2 * WIDTH],
  });
  const json = (value: object) => Buffer.from(JSON.stringify(value));
  return { config: json(config), tokenizer: json(tokenizer), weights };
}

/** Only letters have weights, so that the model never ends early or writes half a character. */
const isLetter = (byte: number) => byte >= 97 && byte <= 122;

function safetensors(shapes: Record<string, number[]>): Buffer {
  const header: Record<string, object> = { __metadata__: { format: 'pt' } };
  let data = Buffer.alloc(0);
  for (const [name, shape] of Object.entries(shapes)) {
    const outputLength = shape.reduce((a, b) => a * b);
    const noise = createHash('shake128', { outputLength }).update(name).digest();
    const isMute = (at: number) =>
      name === 'embed_tokens' && !isLetter(Math.floor(at / WIDTH) - CONTROL.length);
    const floats = Float32Array.from(noise, (byte, at) => (isMute(at) ? 0 : byte / 128 - 1));
    const halves = Uint16Array.from(new Uint32Array(floats.buffer), (bits) => bits >>> 16);
    const data_offsets = [data.length, data.length + halves.byteLength];
    header[`model.${name}.weight`] = { dtype: 'BF16', shape, data_offsets };
    data = Buffer.concat([data, Buffer.from(halves.buffer)]);
  }
  const text = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer), text, data]);
}
