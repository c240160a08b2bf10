// Bundles the command over the one that tsc wrote, and the demo servers. Read as some 800 separate
// files, they take twice as long to start. Threads and the library stay as tsc wrote them.
import { dirname, relative } from 'node:path';
import { defineConfig, normalizePath, type Plugin } from 'vite';
import manifest from '../package.json' with { type: 'json' };

/** What a conversation loads before it is ready. Other packages are imported from where they are installed. */
const BUNDLED = [
  '@ai-sdk/',
  '@cfworker/json-schema',
  '@exodus/bytes',
  '@modelcontextprotocol/',
  'cli-progress',
  'commander',
  'cross-spawn',
  'eventsource-parser',
  'ipaddr.js',
  'jsonc-parser',
  'kysely',
  'yaml',
  'zod',
];

/** An example finds its own files from where its source is. */
const examplesInPlace: Plugin = {
  name: 'examples-in-place',
  transform(code, id) {
    const folder = normalizePath(relative('.', dirname(id)));
    if (!folder.startsWith('examples/')) return;
    return code.replaceAll('import.meta.url', `new URL('../../${folder}/', import.meta.url)`);
  },
};

export default defineConfig({
  plugins: [examplesInPlace],
  // Its usual entry finds its parts at run time, where a bundler cannot follow.
  resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
  ssr: {
    noExternal: true,
    external: Object.keys(manifest.dependencies).filter(
      (name) => !BUNDLED.some((prefix) => name.startsWith(prefix)),
    ),
  },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist',
    emptyOutDir: false,
    license: { fileName: 'bundle/licences.md' },
    rolldownOptions: {
      input: {
        'cli/main': 'src/cli/main.ts',
        'bundle/calculator-server': 'examples/servers/calculator/server.js',
        'bundle/video-server': 'examples/servers/video/server.js',
      },
      // A chunk that imported from the command would wait for ever on its top-level await.
      preserveEntrySignatures: 'strict',
      // `packageFile` counts on every file being one folder below dist/.
      output: { entryFileNames: '[name].js', chunkFileNames: 'bundle/[name].js' },
    },
  },
});
