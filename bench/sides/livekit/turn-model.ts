import { InferenceRunner, type ipc } from '@livekit/agents';
// A worker sets these up for its jobs, and the package does not export them.
import { EOT_INFERENCE_METHOD } from '../../node_modules/@livekit/agents/dist/inference/eot/runner.js';
import { InferenceProcExecutor } from '../../node_modules/@livekit/agents/dist/ipc/inference_proc_executor.js';

/**
 * Starts the end-of-turn model in a process of its own, as a worker does.
 * Its licence allows it to be used only within LiveKit Agents.
 */
export async function startTurnModel(): Promise<ipc.InferenceExecutor> {
  const runner = new URL('inference/eot/runner.js', import.meta.resolve('@livekit/agents'));
  InferenceRunner.registerRunner(EOT_INFERENCE_METHOD, runner.href);
  const executor = InferenceProcExecutor.createIfNeeded()!;
  await executor.start();
  await executor.initialize();
  process.once('SIGTERM', () => executor.close().finally(() => process.exit()));
  return executor;
}
