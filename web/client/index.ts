// `compere/client`: a conversation with its sound and microphone, for a page with an interface of its own.
export type { Display } from '../../src/protocol/display.ts';
export type { ServerEvent } from '../../src/protocol/events.ts';
export type { Answer, Question } from '../../src/protocol/questions.ts';
export { CompereClient } from './client.ts';
export type { OperationHandler, ToolHandler } from './page-actions.ts';
export { type StartOptions, start } from './start.ts';
export { mediaUrl } from './urls.ts';
export type { View } from './view.ts';
