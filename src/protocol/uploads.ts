// The largest file of each kind. The console refuses a larger one before sending it.
export const DOCUMENT_MEGABYTES = 50;
export const PHOTO_MEGABYTES = 50;
export const MODEL_MEGABYTES = 100;
export const VIDEO_MEGABYTES = 250;

/** How long the footage of a filmed presenter may be. */
export const FOOTAGE_SECONDS = { least: 8, most: 180 };
