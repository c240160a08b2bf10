import { hubFile } from '../../assets/download.ts';
import { engine } from '../../assets/engines.ts';
import { fromHubOrPackage, type PackageFile } from '../../assets/package-file.ts';
import { TARBALL } from '../../assets/tarball.ts';
import type { AssetContext, HubFile } from '../../assets/types.ts';
import { WHEEL } from '../../assets/wheel.ts';
import { usageError } from '../../base/errors.ts';
import { isKokoroVoice, isPiperVoice, type KokoroVoiceId, type PiperVoiceId, VOICES } from './voices.ts';

const SILERO_ON_HUB: HubFile = {
  repo: 'onnx-community/silero-vad',
  revision: 'e71cae966052b992a7eca6b17738916ce0eca4ec',
  path: 'onnx/model.onnx',
  sha256: 'a4a068cd6cf1ea8355b84327595838ca748ec29a25bc91fc82e6c299ccdc5808',
  bytes: 2_243_022,
};

const SILERO_IN_WHEEL: PackageFile = {
  project: 'silero-vad',
  version: '6.3',
  path: 'silero_vad/data/silero_vad_16k_op15.onnx',
  sha256: '59892301a48e373121ff29ef512598b4e5ff7ebba1a461e05d490fb3c21b354b',
  bytes: 1_250_932,
};

const MOONSHINE = {
  repo: 'onnx-community/moonshine-base-ONNX',
  revision: 'b1e9b6aae3c3c7298f10c3798393fdf38e8fbbad',
};

const ENCODER: HubFile = {
  ...MOONSHINE,
  path: 'onnx/encoder_model_quantized.onnx',
  sha256: '1dd9ab0a7f987113d30affcba5a068d11c8f90fa0223caa3e491ade431ad9751',
  bytes: 20_513_063,
};

const DECODER: HubFile = {
  ...MOONSHINE,
  path: 'onnx/decoder_model_merged_quantized.onnx',
  sha256: 'cc9f3cd6698a369c6008b41aa60aa3fb3322e7f03c9bdf19d8e6b7200afca4f3',
  bytes: 42_498_870,
};

const TOKENIZER: HubFile = {
  ...MOONSHINE,
  path: 'tokenizer.json',
  sha256: '7b913404bdd039af4756783218af4440bc07fb7d6d8258d677e34f95b3ec416f',
  bytes: 3_761_754,
};

const PIPER = { repo: 'rhasspy/piper-voices', revision: '787e2bde51f316fdd6727dbe37b765f37c766413' };
const PIPER_MODEL_BYTES = 63_531_379;

/** The SHA-256 of each voice's model and of its settings, and the size of the settings. */
const PIPER_PINS: Record<PiperVoiceId, [model: string, settings: string, bytes: number]> = {
  kristin: [
    '5849957f929cbf720c258f8458692d6103fff2f0e3d3b19c8259474bb06a18d4',
    '5681426d4aead22195de70531eeeeddb46493cfaffc5764b2ea3db73428b651c',
    4968,
  ],
  john: [
    '789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988',
    'af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a',
    4965,
  ],
  ljspeech: [
    '6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22',
    '141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860',
    4972,
  ],
};

const KOKORO = {
  repo: 'onnx-community/Kokoro-82M-v1.0-ONNX',
  revision: '1939ad2a8e416c0acfeecc08a694d14ef25f2231',
};

const KOKORO_MODEL: HubFile = {
  ...KOKORO,
  path: 'onnx/model.onnx',
  sha256: '8fbea51ea711f2af382e88c833d9e288c6dc82ce5e98421ea61c058ce21a34cb',
  bytes: 325_532_232,
};

const KOKORO_TOKENIZER: HubFile = {
  ...KOKORO,
  path: 'tokenizer.json',
  sha256: '77a02c8e164413299b4b4c403b14f8e0e1c1b727db4d46a09d6327b861060a34',
  bytes: 3497,
};

const KOKORO_PACKAGE = { project: 'kokoro-js', version: '1.2.1' };
const KOKORO_STYLE_BYTES = 522_240;

const KOKORO_PINS: Record<KokoroVoiceId, [name: string, sha256: string]> = {
  heart: ['af_heart', 'd583ccff3cdca2f7fae535cb998ac07e9fcb90f09737b9a41fa2734ec44a8f0b'],
  michael: ['am_michael', '1d1f21dd8da39c30705cd4c75d039d265e9bc4a2a93ed09bc9e1b1225eb95ba1'],
  bella: ['af_bella', 'f69d836209b78eb8c66e75e3cda491e26ea838a3674257e9d4e5703cbaf55c8b'],
};

export type SileroFiles = Awaited<ReturnType<typeof sileroFiles>>;
export type MoonshineFiles = Awaited<ReturnType<typeof moonshineFiles>>;
export type PiperFiles = Awaited<ReturnType<typeof piperFiles>>;
export type KokoroFiles = Awaited<ReturnType<typeof kokoroFiles>>;
export type VoiceFiles = PiperFiles | KokoroFiles;

export async function sileroFiles(assets: AssetContext) {
  const [runtime, model] = await Promise.all([
    engine('onnx', assets),
    fromHubOrPackage(SILERO_ON_HUB, WHEEL, SILERO_IN_WHEEL, assets),
  ]);
  return { runtime, model };
}

export async function moonshineFiles(assets: AssetContext) {
  const [runtime, encoder, decoder, tokenizer] = await Promise.all([
    engine('onnx', assets),
    hubFile(ENCODER, assets),
    hubFile(DECODER, assets),
    hubFile(TOKENIZER, assets),
  ]);
  return { runtime, encoder, decoder, tokenizer };
}

export async function voiceFiles(voice: string, assets: AssetContext): Promise<VoiceFiles> {
  if (isPiperVoice(voice)) return piperFiles(voice, assets);
  if (isKokoroVoice(voice)) return kokoroFiles(voice, assets);
  throw usageError(`There is no voice "${voice}".`, `Choose one of ${Object.keys(VOICES).join(', ')}.`);
}

async function kokoroFiles(voice: KokoroVoiceId, assets: AssetContext) {
  const [name, sha256] = KOKORO_PINS[voice];
  const pin = { path: `voices/${name}.bin`, sha256, bytes: KOKORO_STYLE_BYTES };
  const [runtime, model, tokenizer, styles] = await Promise.all([
    engine('onnx', assets),
    hubFile(KOKORO_MODEL, assets),
    hubFile(KOKORO_TOKENIZER, assets),
    fromHubOrPackage({ ...KOKORO, ...pin }, TARBALL, { ...KOKORO_PACKAGE, ...pin }, assets),
  ]);
  return { family: 'kokoro', runtime, model, tokenizer, styles };
}

async function piperFiles(voice: PiperVoiceId, assets: AssetContext) {
  const path = `en/en_US/${voice}/medium/en_US-${voice}-medium.onnx`;
  const [modelHash, settingsHash, bytes] = PIPER_PINS[voice];
  const [runtime, model, settings] = await Promise.all([
    engine('onnx', assets),
    hubFile({ ...PIPER, path, sha256: modelHash, bytes: PIPER_MODEL_BYTES }, assets),
    hubFile({ ...PIPER, path: `${path}.json`, sha256: settingsHash, bytes }, assets),
  ]);
  return { family: 'piper', runtime, model, settings };
}
