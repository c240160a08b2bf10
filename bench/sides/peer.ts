import type { WebSocket } from 'ws';
import type { ServerEvent } from '../../src/protocol/events.ts';
import type { Program } from '../base/program.ts';
import { serve } from '../base/serve.ts';
import type { Setup, Side } from './side.ts';

/** All that a peer's server needs to start a conversation. It travels in the link. */
export interface Order<Variant extends string> extends Setup {
  variant: Variant;
  providers: string;
}

/** The driver's view of a server that was started with `servePeer`. */
export function peerSide(name: string, program: Program, variant: string, providers: string): Side {
  return {
    name,
    usage: program.usage,
    async open(setup) {
      const order: Order<string> = { ...setup, variant, providers };
      // The conversation lasts as long as its socket.
      return { link: `${program.url}/${encodeURIComponent(JSON.stringify(order))}`, end: async () => {} };
    },
  };
}

export function sendEvent(socket: WebSocket, event: ServerEvent): void {
  socket.send(JSON.stringify(event));
}

/** Gives each socket a conversation, and says hello once it is ready. */
export function servePeer<Variant extends string>(
  converse: (socket: WebSocket, order: Order<Variant>) => Promise<void>,
): Promise<void> {
  return serve(async (socket, url) => {
    await converse(socket, JSON.parse(decodeURIComponent(url.pathname.split('/')[1]!)));
    socket.send(JSON.stringify({ type: 'hello' }));
  });
}
