import type { InferenceSession, Tensor } from 'onnxruntime-common';

/** Threads that spin while they wait would take the processor from the other stages. */
const OPTIONS: InferenceSession.SessionOptions = {
  intraOpNumThreads: 1,
  interOpNumThreads: 1,
  logSeverityLevel: 3,
  extra: { session: { intra_op: { allow_spinning: '0' }, inter_op: { allow_spinning: '0' } } },
};

/** `runtime` is the URL of the installed engine. */
export async function loadOnnx(runtime: string) {
  const ort: typeof import('onnxruntime-common') = await import(runtime);
  const sessions: InferenceSession[] = [];
  return {
    floats: (data: Float32Array, shape: number[]) => new ort.Tensor('float32', data, shape),
    integers: (data: number[], shape: number[]) => new ort.Tensor('int64', data, shape),
    flag: (value: boolean) => new ort.Tensor('bool', [value], [1]),

    /** Takes a path or the model's bytes. */
    async open(model: string | Uint8Array, intraOpNumThreads = 1): Promise<InferenceSession> {
      // The cast picks one of two overloads that differ only in this argument.
      const session = await ort.InferenceSession.create(model as string, { ...OPTIONS, intraOpNumThreads });
      sessions.push(session);
      return session;
    },

    async release(): Promise<void> {
      for (const session of sessions) await session.release();
    },
  };
}

export function output(outputs: InferenceSession.ReturnType, name: string): Tensor {
  const tensor = outputs[name];
  if (!tensor) throw new Error(`the model has no output "${name}"`);
  return tensor;
}

export function floatOutput(outputs: InferenceSession.ReturnType, name: string): Float32Array {
  const { data } = output(outputs, name);
  if (!(data instanceof Float32Array)) throw new Error(`the model's output "${name}" is not float32`);
  return data;
}

/** Protobuf merges repeated messages, so appending `graph { output { name } }` exposes one more tensor. */
export function withOutput(model: Uint8Array, name: string): Uint8Array {
  const field = (number: number, body: number[]) => [(number << 3) | 2, body.length, ...body];
  return Buffer.concat([model, Uint8Array.from(field(7, field(12, field(1, [...Buffer.from(name)]))))]);
}
