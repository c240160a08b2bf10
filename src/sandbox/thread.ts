import { parentPort, workerData } from 'node:worker_threads';
import variant from '@jitl/quickjs-wasmfile-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSHandle,
  type QuickJSSyncVariant,
  Scope,
} from 'quickjs-emscripten-core';
import { messageOf } from '../base/errors.ts';
import type { Limits } from './limits.ts';
import type { FromSandbox, ToSandbox } from './messages.ts';
import { PRELUDE } from './prelude.ts';
import { allowRedeclaring } from './redeclare.ts';

declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => never };

const PAGE_BYTES = 65_536;
/** QuickJS's JS_EVAL_FLAG_ASYNC: global code that may await. */
const ASYNC_GLOBAL_CODE = 1 << 7;
const JOBS_AT_A_TIME = 1000;
const LONGEST_ERROR = 1000;

interface Run {
  /** Settles when the code has reached its end. */
  main?: QuickJSHandle;
  printed: string;
  requests: number;
  unanswered: number;
  computeLeft: number;
  /** Set when a limit is passed. It stops the code in a way that the code cannot catch. */
  breach?: string;
}

const limits: Limits = workerData;
const post = (message: FromSandbox) => parentPort?.postMessage(message);

// QuickJS's own memory limit does not bound the total, but the size of its WebAssembly memory does.
const wasmMemory = new WebAssembly.Memory({ initial: 256, maximum: limits.memoryBytes / PAGE_BYTES });
const quickJs = await newQuickJSWASMModuleFromVariant(
  newVariant(variant as unknown as QuickJSSyncVariant, { wasmMemory }),
);
const vm = quickJs.newContext();
let run: Run | undefined;
let computeEndsAt = Number.POSITIVE_INFINITY;
let lastRequest = 0;

vm.runtime.setMaxStackSize(limits.stackBytes);
const write = vm.newFunction('write', (text) => {
  if (!run || run.breach) return;
  run.printed += vm.getString(text).slice(0, limits.printedCharacters + 1);
  if (run.printed.length <= limits.printedCharacters) return;
  run.printed = run.printed.slice(0, limits.printedCharacters);
  run.breach = `The code printed more than ${limits.printedCharacters} characters. Print a summary or a slice.`;
});
const request = vm.newFunction('request', (handle) => {
  const json = vm.getString(handle);
  if (json.length > limits.requestCharacters)
    throw new Error(`A call may take ${limits.requestCharacters} characters.`);
  if (run && ++run.requests > limits.requests)
    run.breach ??= `The code made more than ${limits.requests} calls.`;
  if (!run || run.breach) throw new Error('The code is being stopped.');
  run.unanswered++;
  post({ type: 'request', id: ++lastRequest, json });
  return vm.newNumber(lastRequest);
});
const hooks = vm.callFunction(vm.evalCode(PRELUDE).unwrap(), vm.undefined, write, request).unwrap();
vm.runtime.setInterruptHandler(mustStop);

parentPort?.on('message', (message: ToSandbox) => {
  if (message.type === 'run')
    run = { printed: '', requests: 0, unanswered: 0, computeLeft: limits.computeMs };
  const current = run;
  if (!current) return;
  computeEndsAt = performance.now() + current.computeLeft;
  try {
    advance(current, message);
  } catch (error) {
    finish(
      current,
      error instanceof Error && error.name !== 'Error' ? `${error.name}: ${error.message}` : messageOf(error),
    );
  }
  current.computeLeft = computeEndsAt - performance.now();
});

function mustStop(): boolean {
  if (run && performance.now() > computeEndsAt) {
    run.breach ??= `The code ran for more than ${limits.computeMs / 1000} s. Look for an endless loop.`;
  }
  return run?.breach !== undefined;
}

/** Runs the code until it ends, or waits for an answer. */
function advance(current: Run, message: ToSandbox): void {
  if (message.type === 'run') {
    callHook('begin', JSON.stringify(message.tools), message.additions);
    current.main = vm.evalCode(allowRedeclaring(message.code), 'code.js', ASYNC_GLOBAL_CODE).unwrap();
  } else {
    current.unanswered--;
    callHook('answer', message.id, Number(message.ok), message.json);
  }
  while (vm.runtime.hasPendingJob() && !mustStop()) vm.runtime.executePendingJobs(JOBS_AT_A_TIME).unwrap();
  if (current.breach || !current.main) return finish(current);
  // Calls that the code did not await still belong to this run.
  if (current.unanswered > 0) return;

  const state = vm.getPromiseState(current.main);
  if (state.type === 'pending')
    return finish(current, 'The code waits for a promise that nothing will settle.');
  if (state.type === 'rejected') return finish(current, describe(state.error.consume(vm.dump)));
  state.value.dispose();
  finish(current);
}

function callHook(name: string, ...args: (string | number)[]): void {
  Scope.withScope((scope) => {
    const handles = args.map((arg) =>
      scope.manage(typeof arg === 'string' ? vm.newString(arg) : vm.newNumber(arg)),
    );
    vm.callMethod(hooks, name, handles).unwrap().dispose();
  });
}

function describe(thrown: { name?: string; message?: string; stack?: string } | null | undefined): string {
  // With no memory left even for an error, QuickJS throws null.
  if (thrown === null) return 'out of memory';
  if (thrown?.message === undefined) return `The code threw ${JSON.stringify(thrown)}.`;
  const line = /code\.js:(\d+)/.exec(String(thrown.stack))?.[1];
  return `${thrown.name}: ${thrown.message}${line ? ` (line ${line})` : ''}`;
}

function finish(current: Run, failure?: string): void {
  const isOutOfMemory = /out of memory|^RuntimeError|^RangeError: Maximum call/.test(failure ?? '');
  const memory = `The code ran out of memory or stack; it has ${limits.memoryBytes / 2 ** 20} MB.`;
  const error = current.breach ?? (isOutOfMemory ? memory : failure?.slice(0, LONGEST_ERROR));
  // Work that is left over would wake up inside the next run.
  const spoiled = isOutOfMemory || current.unanswered > 0 || vm.runtime.hasPendingJob();
  if (!spoiled) current.main?.dispose();
  run = undefined;
  post({ type: 'done', printed: current.printed, error, spoiled });
}
