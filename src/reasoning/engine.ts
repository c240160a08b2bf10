import type { Stage } from '../base/flow.ts';
import type { CallPart, CallResult, Message, ModelEvent, OfferedTool } from './model.ts';

/** The tools on offer. It is the same object until they change. */
export interface Offer {
  tools: readonly OfferedTool[];
  /** What servers say about using their tools. */
  instructions: readonly { server: string; text: string }[];
  unavailable: readonly { server: string; cause: string }[];
}

interface Toolbox {
  offer(): Promise<Offer>;
  /** Resolves once the call is under way; in a draft, that waits for the commit. `result` never rejects. */
  start(call: CallPart): Promise<{ result: Promise<CallResult> }>;
}

export interface ReplyRequest {
  /** The conversation as it stands, read again for each round. */
  messages(): readonly Message[];
  tools: Toolbox;
}

export interface Source {
  document: string;
  /** Such as a page or a heading. */
  place?: string;
  excerpt: string;
}

export type ReplyEvent =
  | Exclude<ModelEvent, CallPart>
  | { type: 'round_end' }
  | { type: 'annotation'; unverified?: boolean; sources?: Source[] };

export interface Engine {
  reply: Stage<ReplyRequest, ReplyEvent>;
  /** Lets the model read the start of its prompt before anyone is waiting. */
  preload(offer: Offer, messages: readonly Message[], signal: AbortSignal): Promise<void>;
}
