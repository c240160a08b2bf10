import { existsSync } from 'node:fs';
import { packageFile } from '../base/package.ts';
import type { ServerEntry } from './agent.ts';
import type { Layer } from './layer.ts';
import { DEFAULT_TIMEOUT } from './tool-entry.ts';

/** Adds the demo tools when no layer names a source of tools. */
export function withDemo(layers: Layer[]): Layer[] {
  return layers.some((layer) => layer.servers || layer.webhooks || layer.pageTools)
    ? layers
    : [...layers, demoLayer()];
}

function demoLayer(): Layer {
  return {
    servers: ['video', 'calculator'].map(demoServer),
    suggestions: [
      'Can you show me a fun video?',
      'What is the ROI if I invest 2000 and get back 2600?',
      'What is my margin on revenue of 80 with a cost of 50?',
    ],
  };
}

function demoServer(name: string): ServerEntry {
  // The same server, as the full build bundles it to start sooner.
  const bundle = packageFile(`dist/bundle/${name}-server.js`);
  return {
    name,
    origin: 'operator',
    approval: 'never',
    timeout: DEFAULT_TIMEOUT,
    showData: true,
    shared: true,
    legacy: false,
    transport: {
      kind: 'stdio',
      command: process.execPath,
      args: [existsSync(bundle) ? bundle : packageFile(`examples/servers/${name}/server.js`)],
      env: {},
      cwd: packageFile(`examples/servers/${name}`),
    },
  };
}

export function isDemoServer({ name = '', transport }: ServerEntry): boolean {
  return JSON.stringify(transport) === JSON.stringify(demoServer(name).transport);
}
