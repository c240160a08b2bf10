import type { CallToolResult, ReadResourceResult, Tool } from '@modelcontextprotocol/client';
import {
  AppBridge,
  type McpUiUpdateModelContextRequest,
  PostMessageTransport,
} from '@modelcontextprotocol/ext-apps/app-bridge';
import { type AppCall, type AppPage, MAX_SAVED_BYTES } from '../../src/protocol/apps.ts';
import { webUrl } from '../client/urls.ts';
import { themeChanges } from '../stage/theme.ts';
import { download } from './downloads.ts';
import { runErrands } from './errands.ts';
import { hostContext, isFullScreen, TALLEST_APP } from './host-context.ts';
import { latestOnly, type Relay } from './relay.ts';
import { keepState } from './saving.ts';

const TEARDOWN_MS = 2000;
const MOST_FILES = 8;
/** Each message starts a reply, so an app on a timer could keep an empty room talking. */
const MOST_UNPROMPTED_MESSAGES = 3;

export interface HostedApp {
  /** Resolves when the app has completed its handshake and has been given its call. It may never. */
  started: Promise<void>;
  /** Tells the app, and waits a little for it to finish. */
  close(): Promise<void>;
}

/** Runs an app in `frame`, which must be in the document and about to load the sandbox. */
export function hostApp(frame: HTMLIFrameElement, call: AppCall, page: AppPage, relay: Relay): HostedApp {
  const sandbox = frame.contentWindow;
  if (!sandbox) throw new Error('The frame is not in the document.');
  const context = () => ({ ...hostContext(frame), toolInfo: { tool: call.tool as Tool } });
  const capabilities = {
    openLinks: {},
    serverTools: {},
    serverResources: {},
    logging: {},
    downloadFile: {},
    viewState: { maxBytes: MAX_SAVED_BYTES },
    message: { text: {} },
    updateModelContext: { text: {}, structuredContent: {} },
    sandbox: { csp: page.domains },
  };
  const bridge = new AppBridge(null, { name: 'compere', version: page.hostVersion }, capabilities, {
    hostContext: { ...context(), viewState: call.saved.view },
  });
  answerRequests(bridge, frame, relay);
  keepState(bridge, relay, call.saved);

  const refresh = () => bridge.setHostContext(context());
  const resizes = new ResizeObserver(refresh);
  /** There from the end of the handshake, before which nothing may be sent to the app. */
  let errands: AbortController | undefined;
  let isClosed = false;
  const offerTools = () => {
    errands?.abort();
    errands = new AbortController();
    if (isClosed || !bridge.getAppCapabilities()?.tools) return;
    runErrands(bridge, relay, errands.signal).catch(() => {});
  };

  const resource = { html: page.html, csp: page.domains, storage: call.saved.storage };
  bridge.onsandboxready = () => void bridge.sendSandboxResourceReady(resource);
  const started = new Promise<void>((resolve) => {
    bridge.oninitialized = async () => {
      if (isClosed) return;
      resizes.observe(frame);
      themeChanges.addEventListener('change', refresh);
      await bridge.sendToolInput({ arguments: call.arguments });
      await bridge.sendToolResult(call.result as CallToolResult);
      bridge.setNotificationHandler('notifications/tools/list_changed', offerTools);
      offerTools();
      resolve();
    };
  });
  void bridge.connect(new PostMessageTransport(sandbox, sandbox));

  return {
    started,
    async close() {
      isClosed = true;
      resizes.disconnect();
      themeChanges.removeEventListener('change', refresh);
      errands?.abort();
      if (errands) await bridge.teardownResource({}, { timeout: TEARDOWN_MS }).catch(() => {});
      await bridge.close();
    },
  };
}

/** The server judges every request that it is passed, but only the page can tell that the user acted. */
function answerRequests(bridge: AppBridge, frame: HTMLIFrameElement, relay: Relay): void {
  const sendContext = latestOnly(({ content, structuredContent }: McpUiUpdateModelContextRequest['params']) =>
    relay({ type: 'update_context', content, structuredContent }),
  );
  let contextSent: Promise<unknown> = Promise.resolve();
  let unprompted = 0;
  const userActed = () => navigator.userActivation.isActive && document.activeElement === frame;

  bridge.oncalltool = async ({ name, arguments: args = {} }, { mcpReq }) =>
    (await relay({ type: 'call_tool', name, arguments: args }, mcpReq.signal)) as CallToolResult;
  bridge.onreadresource = async ({ uri }, { mcpReq }) =>
    (await relay({ type: 'read_resource', uri }, mcpReq.signal)) as ReadResourceResult;
  bridge.onupdatemodelcontext = async (context) => {
    await (contextSent = sendContext(context));
    return {};
  };
  bridge.onmessage = async ({ content }) => {
    unprompted = userActed() ? 0 : unprompted + 1;
    if (unprompted > MOST_UNPROMPTED_MESSAGES) return { isError: true };
    // A message often speaks of the state that was sent just before it.
    await contextSent.catch(() => {});
    await relay({ type: 'message', content });
    return {};
  };
  bridge.onopenlink = async ({ url }) => {
    const address = webUrl(url);
    if (!address || !userActed()) return { isError: true };
    open(address, '_blank', 'noopener,noreferrer');
    return {};
  };
  bridge.ondownloadfile = async ({ contents }) => {
    if (!userActed() || contents.length > MOST_FILES) return { isError: true };
    for (const item of contents) await download(item, relay);
    return {};
  };
  // In the top layer the frame covers the page without being moved, which would load it again.
  bridge.onrequestdisplaymode = async ({ mode }) => {
    if (mode === 'inline') frame.closest<HTMLElement>(':popover-open')?.hidePopover();
    if (mode === 'fullscreen' && userActed()) frame.closest<HTMLElement>('[popover]')?.showPopover();
    return { mode: isFullScreen(frame) ? 'fullscreen' : 'inline' };
  };
  bridge.onsizechange = ({ height }) => {
    // A frame that is hidden behind a question measures nothing.
    if (height && !isFullScreen(frame)) frame.style.height = `${Math.min(Math.ceil(height), TALLEST_APP)}px`;
  };
  bridge.onloggingmessage = ({ level, data }) => console.debug(`App (${level}):`, data);
}
