import * as z from 'zod/mini';

const Numbers = z.array(z.number());
const Point = z.tuple([z.number(), z.number()]);

/** What is measured of a mouth, as indexes. `POUT` is the lips' thickness, and `TEETH` how much of them shows. */
export const [OPEN, WIDE, JAW, POUT, TEETH] = [0, 1, 2, 3, 4];
export const LIP_MEASURES = [OPEN, WIDE, JAW, POUT, TEETH];

/** One value for each of `LIP_MEASURES`, in that person's standard deviations from their mouth at rest. */
export const Lips = Numbers.check(z.length(LIP_MEASURES.length));
export type Lips = number[];

/** Where the head is in one frame: two rows, which take `[x, y, z, 1]` on the face to a pixel's x and y. */
export const Head = z.tuple([Numbers, Numbers]);
export type Head = z.infer<typeof Head>;

/** A point of the lower face: its `[x, y, z]` at rest, and how far each measure of the lips moves it. */
export const Vertex = z.object({ at: Numbers, across: Lips, down: Lips });
export type Vertex = z.infer<typeof Vertex>;

/** One of the person's real mouths, with the mesh's points in the sheet of mouths. */
export const Mouth = z.object({ lips: Lips, points: z.array(Point) });
export type Mouth = z.infer<typeof Mouth>;

/** A run of frames that begins with a key frame. `next` is the index of the clip that follows it. */
export const Clip = z.object({
  heads: z.array(Head).check(z.minLength(1)),
  next: z.object({ listening: z.int(), speaking: z.int() }),
});
export type Clip = z.infer<typeof Clip>;

/** How a person's lips follow speech. */
export const Articulation = z.object({
  /** What each of the inputs that `speechInputs` lists adds to the lips. */
  weights: z.array(Lips),
  /** The lips as they close for p, b and m. */
  pressed: Lips,
});
export type Articulation = z.infer<typeof Articulation>;

/** All that it takes to draw a filmed presenter, besides the pictures. */
export const Film = z.object({
  width: z.int(),
  height: z.int(),
  /** Frames a second. */
  rate: z.number().check(z.positive()),
  clips: z.array(Clip).check(z.minLength(1)),
  mesh: z.array(Vertex),
  mouths: z.array(Mouth).check(z.minLength(2)),
  articulation: Articulation,
});
export type Film = z.infer<typeof Film>;
