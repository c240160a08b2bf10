import type { AssetContext } from '../assets/types.ts';
import { usageError, type Warn } from '../base/errors.ts';
import { FACE_FILES } from '../protocol/face-files.ts';
import type { Face } from '../protocol/faces.ts';
import { type Convention, conventionOf } from '../protocol/shape-names.ts';
import { MODEL_MEGABYTES } from '../protocol/uploads.ts';
import type { Folders } from '../store/folders.ts';
import { type Gltf, readGlb } from './glb.ts';
import { freeId, saveFace } from './library.ts';
import { readSource, type Source } from './source.ts';

const MAX_VERTICES = 1_000_000;
/** Every visitor downloads the model. */
const HEAVY_MEGABYTES = 20;

/** What the page can load. Those not named here only refine the look, unless a file says it requires them. */
const SUPPORTED =
  /^(VRM|VRMC_\w+|(EXT|KHR)_meshopt_compression|EXT_texture_(webp|avif)|EXT_mesh_gpu_instancing|KHR_(mesh_quantization|texture_transform|lights_punctual|materials_(?!pbrSpecularGlossiness)\w+))$/;
/** The page's loader stops at these even in a file that calls them optional. */
const DECODERS = new Map([['KHR_draco_mesh_compression', 'Draco compression']]);
const PLAIN_NAMES = new Map([...DECODERS, ['KHR_texture_basisu', 'KTX2 (Basis) textures']]);

type Shapes = Convention | 'vrm';

/** Checks a GLB or VRM model, from a file or a URL, and keeps a copy of it as a face. */
export async function addModel(
  folders: Folders,
  { source, name }: { source: Source; name: string },
  context: Pick<AssetContext, 'fetch' | 'signal' | 'warn'>,
): Promise<Face & { shapes: Shapes }> {
  await freeId(folders, name);
  const file = await readSource(source, MODEL_MEGABYTES, context);
  const shapes = checkModel(file, context.warn);
  return { ...(await saveFace(folders, { name, kind: 'model' }, { [FACE_FILES.model]: file })), shapes };
}

/** Throws unless the page can show the model from these bytes alone, and move its lips. */
function checkModel(file: Buffer, warn: Warn): Shapes {
  const gltf = readGlb(file);
  checkSelfContained(gltf);
  checkExtensions(gltf);
  checkVertices(gltf);
  const shapes = mouthShapes(gltf);
  if (file.length > HEAVY_MEGABYTES * 1e6) {
    warn(`Each visitor will download ${Math.round(file.length / 1e6)} MB. Smaller textures would help.`);
  }
  return shapes;
}

function checkSelfContained({ buffers, images }: Gltf): void {
  const uri = [...buffers, ...images].find((resource) => resource.uri !== undefined)?.uri;
  if (uri === undefined) return;
  const what = uri.startsWith('data:') ? 'a data: URL' : `"${uri.slice(0, 80)}"`;
  throw usageError(
    `This model needs a resource outside its own binary data: ${what}.`,
    'Export it as one .glb file with its textures embedded.',
  );
}

function checkExtensions({ extensionsRequired, extensionsUsed }: Gltf): void {
  const needed =
    extensionsRequired.find((name) => !SUPPORTED.test(name)) ??
    extensionsUsed.find((name) => DECODERS.has(name));
  if (needed === undefined) return;
  throw usageError(
    `This model needs ${PLAIN_NAMES.get(needed) ?? needed.slice(0, 80)}, which Compere cannot decode.`,
    'Export it without that. Meshopt compression and PNG, JPEG or WebP textures all work.',
  );
}

function checkVertices(gltf: Gltf): void {
  // The parts of a mesh often share one list of vertices.
  const lists = new Set(
    gltf.meshes.flatMap((mesh) => mesh.primitives.map((part) => part.attributes.POSITION)),
  );
  const vertices = [...lists].reduce(
    (sum: number, list) => sum + (gltf.accessors[list ?? -1]?.count ?? 0),
    0,
  );
  if (vertices <= MAX_VERTICES) return;
  throw usageError(
    `This model has ${vertices} vertices, and the limit is ${MAX_VERTICES}.`,
    'Simplify its meshes. A face needs about 30,000.',
  );
}

function mouthShapes({ extensions, meshes, nodes }: Gltf): Shapes {
  const vowel =
    extensions?.VRMC_vrm?.expressions?.preset?.aa?.morphTargetBinds ??
    extensions?.VRM?.blendShapeMaster?.blendShapeGroups.find((group) => group.presetName === 'a')?.binds;
  if (vowel?.length) return 'vrm';

  const placed = new Set(nodes.map((node) => node.mesh));
  const names = meshes
    .filter((_, index) => placed.has(index))
    .flatMap(({ extras, primitives }) => extras.targetNames.slice(0, primitives[0]?.targets.length ?? 0));
  const convention = conventionOf(names);
  if (convention) return convention;
  const examples = [...new Set(names)].slice(0, 5).map((name) => name.slice(0, 40));
  const has =
    names.length > 0
      ? `Its shapes have names such as ${examples.join(', ')}.`
      : 'It has no named shapes at all.';
  throw usageError(
    `This model has no mouth shapes that Compere knows, so its lips could not move. ${has}`,
    'Export it with Oculus visemes (viseme_aa), ARKit shapes (jawOpen), VALID shapes or VRM vowels.',
  );
}
