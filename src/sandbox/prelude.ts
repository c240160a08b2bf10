import { quoteLongNumbers } from '../base/json.ts';

/**
 * Runs once inside the sandbox. It is given the two host functions, sets up the globals that code
 * may use, and returns what the host calls in turn.
 */
export const PRELUDE = `(write, request) => {
  const { parse, stringify } = JSON;
  JSON.parse = (text, reviver) => parse((${quoteLongNumbers})(String(text)), reviver);
  const waiting = new Map();
  const ask = (message) => new Promise((resolve, reject) => waiting.set(request(stringify(message, plain)), { resolve, reject }));
  const plain = (_, value) =>
    typeof value === 'bigint' ? String(value) : value instanceof Map || value instanceof Set ? [...value] : value;
  const show = (value) => (typeof value === 'object' && !(value instanceof Error) ? stringify(value, plain) : String(value));
  const print = (...values) => write(values.map(show).join(' ') + '\\n');
  const context = {};
  let names = [];
  const tools = new Proxy({}, {
    get: (_, tool) => (typeof tool === 'string' && tool !== 'then' && tool !== 'toJSON' ? (args = {}) => ask({ tool, args }) : undefined),
    has: (_, tool) => names.includes(tool),
    ownKeys: () => names,
    getOwnPropertyDescriptor: (_, tool) => (names.includes(tool) ? { enumerable: true, configurable: true } : undefined),
  });
  const globals = { print, tools, context, llm: (prompt) => ask({ prompt: show(prompt) }) };
  globalThis.console = { log: print, info: print, warn: print, error: print };
  return {
    begin(toolNames, additions) {
      names = parse(toolNames);
      waiting.clear();
      for (const [key, value] of Object.entries(parse(additions))) {
        context[key] = Array.isArray(value) ? value : { ...context[key], ...value };
      }
      Object.assign(globalThis, globals);
    },
    answer(id, ok, json) {
      const { resolve, reject } = waiting.get(id);
      waiting.delete(id);
      if (ok) resolve(parse(json));
      else reject(new Error(parse(json)));
    },
  };
}`;
