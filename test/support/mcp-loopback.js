// Preloaded (`node --import`) into others' servers, which would listen on every interface.
import { register } from 'node:module';
import { Server } from 'node:net';

Server.prototype.listen = function (port, ...rest) {
  const done = rest.find((argument) => typeof argument === 'function');
  this.once('listening', () => process.send?.(this.address()));
  // Unlike `listen(port, host)`, this binds at once, and callers count on reading the port straight away.
  this._listen2('127.0.0.1', Number(port.port ?? port), 4);
  return done ? this.once('listening', done) : this;
};

// The conformance suite imports `fs.globSync`, which Node 20 lacks, for a report that is not run here.
const fs =
  'data:text/javascript,export * from "node:fs";export {default} from "node:fs";export const globSync=()=>[]';
const hook = `export const resolve = (name, context, next) =>
  name === 'fs' && context.parentURL?.includes('/conformance/') ? { shortCircuit: true, url: '${fs}' } : next(name, context)`;
register(`data:text/javascript,${encodeURIComponent(hook)}`);
