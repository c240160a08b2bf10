import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { AppCall, AppPage, SANDBOX_PATH } from '../../src/protocol/apps.ts';
import { Icon } from '../stage/icon.tsx';
import './app-frame.css';
import { type HostedApp, hostApp } from './bridge.ts';
import { relayFor } from './relay.ts';

const HANDSHAKE_MS = 15_000;

interface AppProps {
  link: string;
  call: string;
  title: string;
  /** If not, it may have been open before, and what the model knows of it is out of date. */
  fresh: boolean;
  /** A question is open, which the app must not cover. */
  isAsking: boolean;
}

interface Status {
  state: 'loading' | 'ready' | 'failed';
  /** What the tool said, which stands in for an app that fails. */
  text?: string;
  /** The hosts that the app may reach. */
  hosts?: string[];
}

/** The MCP App that a call put on the stage. */
export default function AppFrame(props: AppProps) {
  const holder = useRef<HTMLDivElement>(null);
  const screen = useRef<HTMLDivElement>(null);
  const [{ state, text, hosts }, setStatus] = useState<Status>({ state: 'loading' });

  useLayoutEffect(() => {
    if (holder.current) return mount(holder.current, props, setStatus);
  }, [props.link, props.call]);

  return (
    <div class="app" data-state={state} aria-busy={state === 'loading'}>
      <div ref={screen} class="app-screen" popover={props.isAsking ? undefined : 'auto'}>
        <div class="app-bar">
          <strong dir="auto">{props.title}</strong>
          <button type="button" class="button" onClick={() => screen.current?.hidePopover()}>
            Leave full screen
          </button>
        </div>
        <div ref={holder} />
      </div>
      {state === 'loading' && (
        <p class="app-wait hint">
          <Icon name="spinner" />
          Opening the app…
        </p>
      )}
      {state === 'failed' && (
        <p class="fault" role="alert">
          <Icon name="alert" />
          The app did not load.{text && ' Here it is in words.'}
        </p>
      )}
      {text && (
        <p class="text" dir="auto">
          {text}
        </p>
      )}
      {hosts?.length ? <p class="app-reach hint">This app can reach {hosts.join(', ')}.</p> : null}
    </div>
  );
}

/** Returns the way to close the app. The frame is made by hand because it must outlive the component. */
function mount(holder: HTMLElement, { link, call, title, fresh }: AppProps, show: (status: Status) => void) {
  const relay = relayFor(link, call);
  const loading = new AbortController();
  const frame = document.createElement('iframe');
  frame.title = title || 'App';
  frame.referrerPolicy = 'no-referrer';
  frame.sandbox.add('allow-scripts', 'allow-forms');
  let app: HostedApp | undefined;
  let text: string | undefined;
  let timer: number | undefined;

  const close = async () => {
    loading.abort();
    clearTimeout(timer);
    const closing = app?.close();
    app = undefined;
    await closing;
    frame.remove();
  };
  const settle = (status: Status) => {
    if (loading.signal.aborted) return;
    clearTimeout(timer);
    show(status);
    relay({ type: 'started', ok: status.state === 'ready' }).catch(() => {});
    if (status.state === 'failed') void close();
  };
  const fail = () => settle({ state: 'failed', text });
  const start = async () => {
    if (!fresh) await relay({ type: 'toggled', isOpen: true }, loading.signal);
    const shown = AppCall.parse(await relay({ type: 'get_call' }, loading.signal));
    text = shown.text;
    const page = AppPage.parse(await relay({ type: 'get_page' }, loading.signal));
    loading.signal.throwIfAborted();
    const query = new URLSearchParams({ domains: JSON.stringify(page.domains) });
    frame.src = new URL(`${SANDBOX_PATH}?${query}`, link).href;
    holder.append(frame);
    app = hostApp(frame, shown, page, relay);
    timer = setTimeout(fail, HANDSHAKE_MS);
    await app.started;
    const hosts = Object.values(page.domains).flatMap((list) => list.map((url) => url.split('/')[2] ?? url));
    settle({ state: 'ready', hosts: [...new Set(hosts)] });
  };
  show({ state: 'loading' });
  start().catch(fail);

  return () => {
    // Removing a frame ends it at once. Moved aside, its app has time to hear of the teardown.
    frame.hidden = true;
    relay({ type: 'toggled', isOpen: false }).catch(() => {});
    if (frame.isConnected) document.body.moveBefore?.(frame, null);
    void close();
  };
}
