import { join } from 'node:path';
import { packageFile } from '../../src/base/package.ts';
import type { ServerEntry } from '../../src/config/agent.ts';
import { DEFAULT_TIMEOUT } from '../../src/config/tool-entry.ts';
import { Desk, type World } from './desk.ts';
import { pythonServers } from './python-servers.ts';
import { scoreTask, type Task } from './task-scoring.ts';
import {
  type Exchange,
  medianTimes,
  printTurn,
  readSet,
  type TrialOptions,
  withConversation,
  withRuntime,
} from './typed-turns.ts';

export interface TaskSet {
  /** `{desk}` stands for the folder of files. */
  instruction: string;
  zone: string;
  world: World;
  conversations: { name: string; turns: Task[] }[];
}

/** Types each task to an agent with the four official servers, and scores it by its reply and its effect. */
export function runTasks(options: TrialOptions = {}) {
  const { instruction, zone, world, conversations } = readSet<TaskSet>('tasks', options);
  return withRuntime(options, instruction, async (host, defaults) => {
    const desk = new Desk(world, join(host.home, 'memory.jsonl'));
    const turns: (Exchange & ReturnType<typeof scoreTask> & { conversation: string })[] = [];
    try {
      desk.rebuild();
      const servers = serversFor(desk, zone, host.home);
      const agent = { ...defaults, servers, instruction: instruction.replaceAll('{desk}', desk.folder) };
      // Holding them keeps the servers up between conversations, until the host closes.
      for (const { source } of host.toolsFor(agent, 'trial')(agent)) {
        await source.settled;
        if (source.fault) throw new Error(`${source.name}: ${source.fault}`);
      }
      for (const { name, turns: tasks } of conversations) {
        desk.rebuild();
        const start = desk.state();
        let before = start;
        await withConversation(host, agent, async (type) => {
          for (const task of tasks) {
            const exchange = await type(task.say);
            const after = desk.state();
            const score = scoreTask(task, exchange, { start, before, after });
            const failure = score.isFalseClaim ? 'FALSE CLAIM' : 'WRONG';
            printTurn(name, exchange, score.faults.length > 0 ? failure : 'acceptable', score.faults);
            turns.push({ conversation: name, ...exchange, ...score });
            before = after;
          }
        });
      }
    } finally {
      desk.remove();
    }
    const acceptable = turns.filter(({ faults }) => faults.length === 0).length;
    const falseClaims = turns.filter(({ isFalseClaim }) => isFalseClaim).length;
    console.log(
      `Acceptable: ${acceptable} of ${turns.length}. False claims: ${falseClaims}. ${medianTimes(turns)}`,
    );
    return { total: turns.length, acceptable, falseClaims, turns };
  });
}

function serversFor(desk: Desk, zone: string, cwd: string): ServerEntry[] {
  const python = pythonServers(join(cwd, 'python'));
  const script = (name: string) =>
    packageFile(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
  const entry = (name: string, command: string, args: string[], env = {}): ServerEntry => ({
    name,
    origin: 'operator',
    approval: 'never',
    timeout: DEFAULT_TIMEOUT,
    shared: true,
    legacy: false,
    transport: { kind: 'stdio', command, args, env, cwd },
  });
  return [
    entry('filesystem', process.execPath, [script('filesystem'), desk.folder]),
    entry('memory', process.execPath, [script('memory')], { MEMORY_FILE_PATH: desk.memory }),
    entry('git', join(python, 'mcp-server-git'), ['--repository', desk.repository]),
    entry('time', join(python, 'mcp-server-time'), ['--local-timezone', zone]),
  ];
}
