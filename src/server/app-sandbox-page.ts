import { SANDBOX_NEWS } from '../protocol/apps.ts';

/**
 * A function that runs before the app's own code. An opaque origin has no storage, and merely asking
 * for it throws, so this gives the app one in memory. The page saves what is in `localStorage`.
 */
const PRELUDE = `(saved) => {
  const tell = (method, params) => parent.postMessage({ jsonrpc: '2.0', method, params }, '*');
  const provide = (name, given, onChange) => {
    const items = Object.assign(Object.create({
      getItem: (key) => (Object.hasOwn(items, key) ? items[key] : null),
      setItem: (key, value) => void (store[key] = value),
      removeItem: (key) => void delete store[key],
      clear: () => Object.keys(items).forEach((key) => delete store[key]),
      key: (at) => Object.keys(items)[at] ?? null,
      get length() { return Object.keys(items).length; },
    }), given);
    const changed = () => (onChange({ ...items }), true);
    const store = new Proxy(items, {
      set: (_, key, value) => changed((items[key] = String(value))),
      deleteProperty: (_, key) => changed(delete items[key]),
    });
    Object.defineProperty(window, name, { value: store });
  };
  provide('localStorage', saved, (storage) => tell('${SANDBOX_NEWS.stored}', { storage }));
  provide('sessionStorage', {}, () => {});
  addEventListener('securitypolicyviolation', () => tell('${SANDBOX_NEWS.blocked}', {}), { once: true });
}`;

/**
 * The sandbox proxy. It puts the app in a frame of its own, which inherits this page's policy and
 * cannot navigate out of it, and passes messages between that frame and the stage.
 */
export const SANDBOX_PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>App</title>
<style>html, body, iframe { display: block; width: 100%; height: 100%; margin: 0; border: 0 }</style>
<body>
<script>
  const RESERVED = 'ui/notifications/sandbox-';
  const app = document.createElement('iframe');
  app.title = 'App';
  app.sandbox = 'allow-scripts allow-forms';
  addEventListener('message', ({ source, data }) => {
    const isReserved = String(data?.method).startsWith(RESERVED);
    if (source === app.contentWindow) {
      if (!isReserved) parent.postMessage(data, '*');
    } else if (source === parent && !isReserved) {
      app.contentWindow?.postMessage(data, '*');
    } else if (source === parent && data.method === RESERVED + 'resource-ready') {
      const saved = 'JSON.parse(decodeURIComponent("' + encodeURIComponent(JSON.stringify(data.params.storage)) + '"))';
      app.srcdoc = '<script>(' + ${JSON.stringify(PRELUDE)} + ')(' + saved + ')</' + 'script>' + data.params.html;
      document.body.append(app);
    }
  });
  parent.postMessage({ jsonrpc: '2.0', method: RESERVED + 'proxy-ready', params: {} }, '*');
</script>
`;
