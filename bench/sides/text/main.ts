// A text framework, named by the argument, behind the same socket as Compere.
import type { Command } from '../../../src/protocol/commands.ts';
import { sendEvent, servePeer } from '../peer.ts';
import { endpoints } from '../side.ts';
import type { Framework } from './framework.ts';

const { framework }: { framework: Framework } = await import(`./${process.argv[2]}.ts`);
let connected: ReturnType<Framework> | undefined;

await servePeer(async (socket, { providers, scenario }) => {
  const converse = (await (connected ??= framework(endpoints(providers, scenario))))();
  let reply = 0;
  socket.on('message', async (data) => {
    const command: Command = JSON.parse(data.toString());
    if (command.type !== 'text') return;
    const text = await converse(command.text);
    sendEvent(socket, { type: 'phrase', reply: ++reply, phrase: 0, text, voiced: false });
    sendEvent(socket, { type: 'reply_end', seq: reply, reply, outcome: 'complete' });
  });
});
