import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import puppeteer from 'puppeteer-core';
import { onTestFinished } from 'vitest';
import { findOnPath } from '../../scripts/path.js';
import { eventually } from './eventually.ts';
import { scratchFolder } from './scratch.ts';

/** The site's page, or the widget's frame in it. */
export type Place = 'site' | 'widget';

/** The little that both browsers can be driven to do. Each `code` is an expression, and each closes with the test. */
export interface Driven {
  goto(url: string): Promise<unknown>;
  evaluate(place: Place, code: string): Promise<any>;
  /** A real click, which is what lets a page make sound. `code` gives the element. */
  click(place: Place, code: string): Promise<unknown>;
  type(place: Place, code: string, text: string): Promise<unknown>;
}

const WIDGET = `document.querySelector('compere-avatar').shadowRoot.querySelector('iframe')`;

/** The Firefox that is installed, with a tone for a microphone. Playwright needs a build of its own. */
export async function openFirefox(): Promise<Driven> {
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: findOnPath('firefox-esr', 'firefox'),
    env: { ...process.env, PULSE_SERVER: await soundServer() },
    extraPrefsFirefox: {
      'media.cubeb.sandbox': false,
      'media.navigator.permission.disabled': true,
      'media.navigator.streams.fake': true,
    },
    defaultViewport: { width: 1280, height: 900 },
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const frame = (place: Place) => (place === 'site' ? page.mainFrame() : page.frames().at(-1)!);
  const element = async (place: Place, code: string) =>
    (await frame(place).evaluateHandle(code)).asElement()!;
  return {
    goto: (url) => page.goto(url),
    evaluate: (place, code) => frame(place).evaluate(code),
    click: async (place, code) => (await element(place, code)).click(),
    type: async (place, code, text) => (await element(place, code)).type(text),
  };
}

/** WebKitGTK, with its mock microphone, by WebDriver. It has no headless mode, so it gets a display of its own. */
export async function openWebKit(): Promise<Driven> {
  const port = await freePort();
  const driver = spawn(
    'xvfb-run',
    ['--auto-servernum', '--server-args=-screen 0 1280x900x24', 'WebKitWebDriver', `--port=${port}`],
    {
      stdio: 'ignore',
      detached: true,
    },
  );
  onTestFinished(() => void process.kill(-driver.pid!));
  const post = async (path: string, body = {}) => {
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, {
      method: 'POST',
      body: JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}. ${value.message}`);
    return value;
  };
  await eventually(() => fetch(`http://127.0.0.1:${port}/status`));
  const args = ['--automation', '--enable-media-stream=true', '--enable-mock-capture-devices=true'];
  const alwaysMatch = { 'webkitgtk:browserOptions': { args } };
  const { sessionId } = await post('session', { capabilities: { alwaysMatch } });
  const command = (name: string, body?: object) => post(`session/${sessionId}/${name}`, body);
  await command('window/rect', { width: 1280, height: 900 });
  const run = (code: string) => command('execute/sync', { script: `return ${code}`, args: [] });
  const evaluate = async (place: Place, code: string) => {
    await command('frame', { id: null });
    if (place === 'widget') await command('frame', { id: await run(WIDGET) });
    return run(code);
  };
  const element = async (place: Place, code: string) =>
    `element/${Object.values(await evaluate(place, code))[0]}`;
  return {
    goto: (url) => command('url', { url }),
    evaluate,
    click: async (place, code) => command(`${await element(place, code)}/click`),
    type: async (place, code, text) => command(`${await element(place, code)}/value`, { text }),
  };
}

/** Firefox runs no audio at all without a device to play it on. */
async function soundServer(): Promise<string> {
  const folder = scratchFolder();
  const socket = join(folder, 'socket');
  const modules = ['module-null-sink', `module-native-protocol-unix auth-anonymous=1 socket=${socket}`];
  const options = [
    '-n',
    '--exit-idle-time=-1',
    '--use-pid-file=no',
    ...modules.map((each) => `--load=${each}`),
  ];
  const env = { PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder };
  const server = spawn('pulseaudio', options, { stdio: 'ignore', env });
  onTestFinished(() => void server.kill());
  await eventually(() => statSync(socket));
  return `unix:${socket}`;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
