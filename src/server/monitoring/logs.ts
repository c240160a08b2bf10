import { type Logger, pino, stdTimeFunctions } from 'pino';
import type { ClusterNode } from '../../cluster/node.ts';
import type { Session } from '../../sessions/session.ts';
import type { Served } from './requests.ts';

/** What pollers and pages ask for all day. */
const ROUTINE = /^\/(healthz|readyz|metrics|assets|c\/|\w+\.js)/;

/** A stalled reader must not stall conversations, so past this much that is unwritten, lines are dropped. */
const MOST_UNWRITTEN = 8e6;

/** pino's own destination tries for ever, at exit, to write to a reader that has gone. */
const STDERR = {
  write(line: string): void {
    if (process.stderr.writable && process.stderr.writableLength < MOST_UNWRITTEN) process.stderr.write(line);
  },
};

/** One JSON object a line, on stderr. */
export function createLogger(level: string): Logger {
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino({ level, formatters, base: null, timestamp: stdTimeFunctions.isoTime }, STDERR);
}

/** Logs what happens, and never what was said, a token or a client's address. Returns the way to log a request. */
export function logActivity({ live: { events }, peers }: ClusterNode, logger: Logger) {
  logger.setBindings({ node: peers.id });
  const about = ({ id, row }: Session) => ({ session: id, agent: row.agent });
  events.on('opened', (session) => logger.info(about(session), 'session started'));
  events.on('refused', (limit) => logger.info({ limit }, 'session refused'));
  events.on('closed', (session, reason) =>
    logger.info({ ...about(session), reason }, reason === 'moved' ? 'session released' : 'session ended'),
  );
  events.on('fact', (session, fact) => {
    if (fact.type === 'tool_settled') {
      logger.info({ ...about(session), tool: fact.tool, ok: fact.ok, ms: fact.ms }, 'tool call');
    } else if (fact.type === 'reply_ended' && fact.timings) {
      const { outcome, timings, tokens } = fact;
      logger.info({ ...about(session), outcome, timings, tokens }, 'reply');
      const claims = fact.unbacked_claims?.length;
      if (claims) logger.warn({ ...about(session), reply: fact.reply, claims }, 'unbacked claim');
    }
  });
  return (request: Served) =>
    logger[ROUTINE.test(request.route) ? 'debug' : 'info'](
      { ...request, ms: Math.round(request.ms) },
      'request',
    );
}
