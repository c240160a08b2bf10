// The largest file of each kind. The console refuses a larger one before sending it.
export const DOCUMENT_MEGABYTES = 50;
export const PHOTO_MEGABYTES = 50;
export const MODEL_MEGABYTES = 100;
