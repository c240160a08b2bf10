/** What an imported face consists of. The page asks for these by name. */
export const FACE_FILES = { model: 'model.glb', photo: 'photo.jpg', landmarks: 'landmarks.json' } as const;

export type FaceFile = (typeof FACE_FILES)[keyof typeof FACE_FILES];
