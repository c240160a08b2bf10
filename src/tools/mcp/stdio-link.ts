import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { existsSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import type { JSONRPCMessage } from '@modelcontextprotocol/client';
import { deferred } from '../../base/abort.ts';
import { CompereError, type Warn } from '../../base/errors.ts';
import { isObject, parseJson, quoteLongNumbers } from '../../base/json.ts';
import type { StdioTransport } from '../../config/agent.ts';
import { lastOutput } from '../failures.ts';
import { unmarked } from '../long-numbers.ts';
import { undelivered } from './faults.ts';
import type { Link } from './link.ts';
import { endTree, startTree } from './process-tree.ts';
import { LARGEST_MESSAGE, tooLarge } from './size-limit.ts';

const STDERR_KEPT = 1200;

/** After one sign of a server's end, how long the others (exit code, last output) have to arrive. */
const LAST_WORDS_MS = 200;

export class StdioLink implements Link {
  readonly kind = 'stdio';
  onmessage: Link['onmessage'] = () => {};
  onlost: Link['onlost'] = () => {};

  readonly #child: ChildProcessWithoutNullStreams;
  readonly #warn: Warn;
  readonly #ended = deferred<CompereError>();
  #fault: CompereError | undefined;
  #partialLine = '';
  #stderr = '';
  #closing: Promise<void> | undefined;

  constructor(transport: StdioTransport, warn: Warn) {
    this.#warn = warn;
    const child = (this.#child = startTree(transport));
    let lastWords: NodeJS.Timeout | undefined;
    const exited = () => {
      clearTimeout(lastWords);
      this.#lose(this.#exitFault());
    };
    // A grandchild can hold the pipes open for ever, so `close` alone will not do.
    const ending = () => (lastWords ??= setTimeout(exited, LAST_WORDS_MS));
    child.on('error', (error) => this.#lose(startFault(error, transport)));
    child.on('exit', ending).on('close', exited);
    child.stdin.on('error', ending);
    child.stdout.setEncoding('utf8').on('end', ending);
    child.stdout.on('data', (text: string) => this.#read(text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      const all = this.#stderr + text;
      this.#stderr = all.length > STDERR_KEPT ? all.slice(-STDERR_KEPT).replace(/^\S*/, '…') : all;
    });
  }

  send(message: JSONRPCMessage): Promise<void> {
    return new Promise((resolve, reject) => {
      const refuse = (fault: CompereError) => reject(undelivered(fault));
      if (this.#fault) return refuse(this.#fault);
      this.#child.stdin.write(`${unmarked(JSON.stringify(message))}\n`, (error) => {
        if (error) this.#ended.promise.then(refuse);
        else resolve();
      });
    });
  }

  close(): Promise<void> {
    return (this.#closing ??= endTree(this.#child).then(() => {
      for (const stream of this.#child.stdio) stream?.destroy();
    }));
  }

  #read(text: string): void {
    const lines = text.split('\n');
    lines[0] = this.#partialLine + lines[0];
    this.#partialLine = lines.pop() ?? '';
    for (const line of lines) this.#readLine(line);
    if (this.#partialLine.length <= LARGEST_MESSAGE) return;
    this.#partialLine = '';
    this.#lose(tooLarge());
  }

  #readLine(line: string): void {
    let value = parseJson(quoteLongNumbers(line));
    if (!isMessage(value) && !(Array.isArray(value) && value.every(isMessage))) {
      if (!line.trim()) return;
      this.#warn('It writes text that is not MCP to stdout, which is ignored. Logs belong on stderr.');
      // Output without a line break runs into the next message.
      value = parseJson(quoteLongNumbers(line.slice(line.search(/\{\s*"(jsonrpc|result|id|method)"/))));
    }
    for (const message of [value].flat()) if (isMessage(message)) this.onmessage(message);
  }

  #exitFault(): CompereError {
    const { exitCode, signalCode } = this.#child;
    const stopped = signalCode ? `was killed by ${signalCode}` : 'closed its pipes';
    const how = exitCode === null ? stopped : `exited with code ${exitCode}`;
    const words = stripVTControlCharacters(this.#stderr).replace(/\s+/g, ' ').trim();
    return new CompereError('unreachable', `The server ${how}.${lastOutput(words)}`);
  }

  #lose(fault: CompereError): void {
    if (this.#fault) return;
    this.#fault = fault;
    this.#ended.resolve(fault);
    // Writes that failed are told that they were not delivered, before the other calls are failed.
    this.onlost(fault, true);
    setImmediate(() => this.onlost(fault, false));
  }
}

function isMessage(value: unknown): boolean {
  return isObject(value) && ('jsonrpc' in value || ('id' in value && 'result' in value));
}

function startFault(error: NodeJS.ErrnoException, { command, cwd }: StdioTransport): CompereError {
  const [message, remedy] =
    error.code !== 'ENOENT'
      ? [`The command "${command}" could not be started (${error.code}).`, 'Check that it is executable.']
      : existsSync(cwd)
        ? [`The command "${command}" was not found.`, 'Install it, or give its full path.']
        : [`The folder ${cwd} does not exist.`, 'Correct `cwd`.'];
  return new CompereError('failed', message, { remedy });
}
