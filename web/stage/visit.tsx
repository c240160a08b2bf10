import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { CompereClient } from '../client/client.ts';
import { start } from '../client/start.ts';
import { Bridge } from '../widget/bridge.ts';
import { Icon } from './icon.tsx';
import { tendKiosk } from './kiosk.ts';
import { Page } from './page.tsx';

const KIOSK_RETRY_MS = 5000;

/** A published agent's page, which starts conversations of its own. */
export function Visit({ agent, query }: { agent: string; query: URLSearchParams }) {
  const [state, setState] = useState<CompereClient | Error>();
  const [bridge] = useState(() => new Bridge(() => startOver()));
  const current = useRef<CompereClient>(undefined);
  const kiosk = query.has('kiosk');

  const begin = async (resume: boolean | string) => {
    setState(undefined);
    try {
      const client = await start({
        server: location.origin,
        agent,
        resume,
        kiosk,
      });
      if (query.has('push-to-talk')) client.setTalk('released');
      // A kiosk greets whoever touches it, and not an empty room.
      if (client.isKiosk) tendKiosk(client, startOver);
      else client.offerSound();
      bridge.serve(client);
      setState((current.current = client));
    } catch (error) {
      setState(error as Error);
      bridge.fail((error as Error).message);
      if (kiosk) setTimeout(begin, KIOSK_RETRY_MS, resume);
    }
  };
  const startOver = () => {
    if (!current.current) return;
    current.current.end();
    current.current.close();
    current.current = undefined;
    bridge.serve(undefined);
    void begin(false);
  };
  useLayoutEffect(() => void begin(earlierConversation()), []);

  if (state && !(state instanceof Error))
    return <Page key={state.link} client={state} onStartOver={startOver} />;
  return (
    <main class="lobby" aria-live="polite">
      <Icon name={state ? 'alert' : 'spinner'} />
      <h1 class={state ? undefined : 'unseen'}>{state?.message ?? 'Connecting'}</h1>
      {state && !kiosk && (
        <button type="button" class="button filled" onClick={() => begin(earlierConversation())}>
          Try again
        </button>
      )}
    </main>
  );
}

/** A frame on another site is often denied storage, so the loader remembers for it, and puts the token here. */
function earlierConversation(): boolean | string {
  const [, token] = /^#resume=([\w-]*)$/.exec(location.hash) ?? [];
  if (token === undefined) return true;
  return token !== '' && `${location.origin}/c/${token}`;
}
