/** The picture is judged at this many pixels a side. */
const SIZE = 20;
/** In levels of brightness. The bounds are wide, since skin may be of any shade. */
const [DARK, GLARING] = [45, 235];
/** How many times brighter the room may be than the face, and one cheek than the other. */
const MOST = { backlight: 2.8, sidelight: 1.7 };

/** What to change about the light on the face in the guide's oval, if anything. */
export function adviceOnLight(camera: HTMLVideoElement): string | undefined {
  const context = new OffscreenCanvas(SIZE, SIZE).getContext('2d');
  if (!context) return undefined;
  context.drawImage(camera, 0, 0, SIZE, SIZE);
  const brightness = (left: number, top: number, width: number, height: number) => {
    const greens = context.getImageData(left, top, width, height).data.filter((_, byte) => byte % 4 === 1);
    return greens.reduce((total, green) => total + green, 0) / greens.length;
  };
  const cheeks = [brightness(8, 6, 2, 6), brightness(10, 6, 2, 6)];
  const face = brightness(8, 6, 4, 6);
  const room = (brightness(0, 0, 5, 14) + brightness(15, 0, 5, 14)) / 2;

  if (room > MOST.backlight * face && room > DARK)
    return 'The light is behind you. Turn to face the window or a lamp.';
  if (face < DARK) return 'It is too dark. Face a window, or put a lamp behind the camera.';
  if (face > GLARING) return 'It is too bright. Move away from the light.';
  if (Math.max(...cheeks) > MOST.sidelight * Math.min(...cheeks))
    return 'One side of your face is in shadow. Turn towards the light.';
  return undefined;
}
