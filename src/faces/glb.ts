import * as z from 'zod/mini';
import { usageError } from '../base/errors.ts';
import { parseJson } from '../base/json.ts';

const MAX_DESCRIPTION_MB = 16;
/** Parsing costs memory by the value, not by the byte. */
const MAX_VALUES = 500_000;
/** The file's header, and then the header of its first chunk. */
const HEADERS = 20;
const MAX_CHUNKS = 16;

/** Each fault costs memory, so the items after the first bad one are not looked at. */
function upToFault<T extends z.ZodMiniType>(item: T) {
  const cut = (items: unknown[]) =>
    items.slice(0, items.findIndex((one) => !item.safeParse(one).success) + 1 || undefined);
  return z.pipe(
    z.transform((value: unknown) => (Array.isArray(value) ? cut(value) : value)),
    z.array(item),
  );
}

const list = <T extends z.ZodMiniType>(item: T) => z._default(upToFault(item), []);
const Names = z.catch(upToFault(z.string()), []);
const Named = z.catch(z.object({ targetNames: Names }), { targetNames: [] });
const Binds = list(z.unknown());

/** The parts of glTF 2, and of its two VRM extensions, that the importer looks at. */
const Gltf = z.object({
  extensionsRequired: list(z.string()),
  extensionsUsed: list(z.string()),
  buffers: list(z.object({ uri: z.optional(z.string()), byteLength: z.int() })),
  images: list(z.object({ uri: z.optional(z.string()) })),
  accessors: list(z.object({ count: z.int().check(z.nonnegative()) })),
  nodes: list(z.object({ mesh: z.optional(z.int()) })),
  meshes: list(
    z.object({
      extras: Named,
      primitives: upToFault(
        z.object({ attributes: z.object({ POSITION: z.optional(z.int()) }), targets: list(z.unknown()) }),
      ),
    }),
  ),
  extensions: z.optional(
    z.object({
      VRM: z.optional(
        z.object({
          blendShapeMaster: z.optional(
            z.object({
              blendShapeGroups: list(z.object({ presetName: z.optional(z.string()), binds: Binds })),
            }),
          ),
        }),
      ),
      VRMC_vrm: z.optional(
        z.object({
          expressions: z.optional(
            z.object({
              preset: z.optional(z.object({ aa: z.optional(z.object({ morphTargetBinds: Binds })) })),
            }),
          ),
        }),
      ),
    }),
  ),
});
export type Gltf = z.infer<typeof Gltf>;

/** The description at the head of a binary glTF file, which is also what a VRM file is. */
export function readGlb(file: Buffer): Gltf {
  if (file.length < HEADERS || file.toString('latin1', 0, 4) !== 'glTF') {
    throw usageError(
      'This is not a GLB or VRM file.',
      'Export the model as binary glTF (.glb). For a photo, use `compere avatar build`.',
    );
  }
  const [version, length, described] = [file.readUInt32LE(4), file.readUInt32LE(8), file.readUInt32LE(12)];
  if (version !== 2) throw usageError(`This model is glTF ${version}.`, 'Export it as glTF 2.');
  if (length > file.length || HEADERS + described > length) throw damaged('it is cut short');
  if (file.toString('latin1', 16, HEADERS) !== 'JSON')
    throw damaged('it does not start with its description');
  checkChunks(file.subarray(HEADERS + described, length));
  const description = file.subarray(HEADERS, HEADERS + described);
  if (described > MAX_DESCRIPTION_MB * 1e6 || valuesIn(description) > MAX_VALUES) {
    throw usageError(
      `This model's description is larger than ${MAX_DESCRIPTION_MB} MB or ${MAX_VALUES} values.`,
      'Export it again as .glb, without its animations.',
    );
  }
  const { data, error } = Gltf.safeParse(parseJson(description.toString()));
  if (!data) throw damaged(`its ${error.issues[0]?.path.join('.') || 'description'} cannot be read`);
  const [own] = data.buffers;
  if (own && own.uri === undefined && own.byteLength > length - HEADERS - described) {
    throw damaged('some of its data is missing');
  }
  return data;
}

/** The page's loader takes the last description that it finds, so a second would escape every check. */
function checkChunks(rest: Buffer): void {
  for (let at = 0, count = 0; at + 8 <= rest.length; at += 8 + rest.readUInt32LE(at)) {
    if (rest.toString('latin1', at + 4, at + 8) === 'JSON') throw damaged('it has two descriptions');
    if (++count > MAX_CHUNKS) throw damaged('it has too many parts');
  }
}

/** Roughly: each value follows one of these marks. */
function valuesIn(json: Buffer): number {
  const [comma, bracket, brace] = Buffer.from(',[{');
  return json.reduce(
    (count, byte) => count + Number(byte === comma || byte === bracket || byte === brace),
    0,
  );
}

const damaged = (why: string) => usageError(`This model is damaged: ${why}.`, 'Export or download it again.');
