import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { CompereClient } from '../client/client.ts';
import { start } from '../client/start.ts';
import type { Bridge } from '../widget/bridge.ts';
import { Conversation } from './conversation.tsx';
import { Icon } from './icon.tsx';
import { tendKiosk } from './kiosk.ts';

const RETRY_MS = 5000;

interface VisitProps {
  agent: string;
  query: URLSearchParams;
  bridge: Bridge;
}

/** A published agent's page, which starts conversations of its own. */
export function Visit({ agent, query, bridge }: VisitProps) {
  const [state, setState] = useState<CompereClient | Error>();
  const current = useRef<CompereClient>(undefined);
  const retry = useRef<{ timer: ReturnType<typeof setTimeout>; now(): void }>(undefined);
  const kiosk = query.has('kiosk');

  const begin = async (resume: boolean | string) => {
    clearTimeout(retry.current?.timer);
    retry.current = undefined;
    try {
      const lazy = query.get('widget') === 'inline';
      const client = await start({
        ...bridge.clientOptions,
        server: location.origin,
        agent,
        resume,
        kiosk,
        lazy,
      });
      if (query.has('push-to-talk')) client.setTalk('released');
      // A kiosk greets whoever touches it, and not an empty room.
      if (client.isKiosk) tendKiosk(client, startOver);
      else client.offerSound();
      // What was typed just as the conversation timed out goes to a new one.
      client.subscribe(({ connection, endReason = 'idle', waiting }) => {
        if (connection === 'ended' && endReason === 'idle' && waiting.length > 0) queueMicrotask(goOn);
      });
      setState((current.current = client));
      bridge.serve(client, { startOver, goOn });
    } catch (error) {
      setState(error as Error);
      bridge.fail((error as Error).message);
      const now = () => void begin(resume);
      retry.current = { timer: setTimeout(now, RETRY_MS), now };
    }
  };
  /** Leaves the present conversation for a new one. */
  const goOn = () => {
    if (!current.current) return retry.current?.now();
    current.current.close();
    current.current = undefined;
    bridge.serve(undefined, { startOver, goOn });
    setState(undefined);
    void begin(false);
  };
  const startOver = () => {
    current.current?.end();
    goOn();
  };
  useLayoutEffect(() => {
    bridge.serve(undefined, { startOver, goOn });
    void begin(bridge.earlierLink ?? true);
  }, []);

  if (state && !(state instanceof Error))
    return <Conversation key={state} client={state} onStartOver={startOver} onClose={bridge.close} />;
  return (
    <main class="lobby" aria-live="polite">
      <Icon name={state ? 'alert' : 'spinner'} />
      <h1 class={state ? undefined : 'unseen'}>{state?.message ?? 'Connecting'}</h1>
      {state && !kiosk && (
        <button type="button" class="button filled" onClick={goOn}>
          Try again
        </button>
      )}
      {bridge.close && (
        <button type="button" class="button" onClick={bridge.close}>
          Close
        </button>
      )}
    </main>
  );
}
