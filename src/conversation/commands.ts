import type { Ledger } from '../history/ledger.ts';
import type { Log } from '../history/log.ts';
import type { Command } from '../protocol/commands.ts';
import type { Role } from '../protocol/events.ts';
import type { Playout } from '../speech/playout.ts';
import type { Gate } from '../tools/gate.ts';
import type { Greeting } from './greeting.ts';
import type { IdleWatch } from './idle.ts';
import type { QuestionDesk } from './questions/desk.ts';
import type { Turns } from './turns.ts';

/** What a client's commands act on. */
export interface Controls {
  role: Role;
  turns: Turns;
  desk: QuestionDesk;
  gate: Gate;
  playout: Playout;
  idle: IdleWatch;
  greeting: Greeting | undefined;
  log: Log;
  ledger: Ledger;
  end(): void;
}

export function obey(command: Command, controls: Controls): void {
  const { role, turns, desk, gate, playout, idle, greeting, log, ledger } = controls;
  switch (command.type) {
    case 'text': {
      const text = command.text.trim();
      if (text) turns.send({ type: 'typed', text });
      return;
    }
    case 'answer':
      return desk.answer(command.id, command.answer);
    case 'interrupt':
      return turns.send({ type: 'stop_pressed' });
    case 'say':
      return turns.send(command);
    case 'cancel':
      return gate.cancel(command.call);
    case 'microphone_held':
      return turns.microphoneHeld();
    case 'microphone_off':
      return command.cut ? turns.microphoneLost() : turns.microphoneOff();
    case 'played':
      return playout.played(command.reply, command.samples);
    case 'sound': {
      playout.setSound(command.on);
      const text = command.on && greeting?.take();
      if (text) turns.send({ type: 'say', text });
      return;
    }
    case 'display_failed': {
      const tool = ledger.shownBy(command.call);
      const text = `What ${tool} returned did not load, so the user cannot see it. Tell them so.`;
      // With the call as its topic, a failure is told once however often it is reported.
      if (tool) log.append({ type: 'noted', topic: command.call, text, urgent: true });
      return;
    }
    case 'engine':
      if (role === 'operator') log.append({ type: 'engine_chosen', engine: command.engine });
      return;
    case 'keep_alive':
      return idle.touch();
    case 'end':
      return controls.end();
  }
}
