/** What an imported face consists of. The page asks for these by name. */
export const FACE_FILES = {
  model: 'model.glb',
  /** A talking photo, or the poster of a filmed presenter. */
  photo: 'photo.jpg',
  landmarks: 'landmarks.json',
  film: 'film.json',
  mouths: 'mouths.jpg',
  clips: 'clips.ivf',
} as const;

export type FaceFile = (typeof FACE_FILES)[keyof typeof FACE_FILES];

/** The filmed person saying that they agree. It is kept with the face, and only the operator may fetch it. */
export const CONSENT_FILE = 'consent.webm';
