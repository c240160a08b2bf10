import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { type BuildOptions, build, defineConfig, type LibraryFormats, type Plugin } from 'vite';

const WEB = fileURLToPath(new URL('web/', import.meta.url));
const OUT = fileURLToPath(new URL('dist/web/', import.meta.url));

const PAGE_OPTIONS = {
  outDir: OUT,
  // The pages' content security policies let them fetch files, but not data: URLs.
  assetsInlineLimit: 0,
  modulePreload: { polyfill: false },
} satisfies BuildOptions;

/** The client must be one file that any bundler can take, so it carries the page's worklet as text. */
const carriedWorklet: Plugin = {
  name: 'carried-worklet',
  enforce: 'pre',
  resolveId: (id) => (id.endsWith('.worklet.ts?worker&url') ? '\0worklet' : undefined),
  load(id) {
    if (id !== '\0worklet') return;
    const name = readdirSync(`${OUT}assets`).find((file) => file.startsWith('capture.worklet'));
    const code = JSON.stringify(readFileSync(`${OUT}assets/${name}`, 'utf8'));
    return `export default URL.createObjectURL(new Blob([${code}], { type: 'text/javascript' }));`;
  },
};

function buildScript(entry: string, fileName: string, format: LibraryFormats) {
  return build({
    configFile: false,
    root: WEB,
    logLevel: 'warn',
    plugins: [carriedWorklet],
    build: {
      outDir: OUT,
      emptyOutDir: false,
      lib: { entry, name: 'compere', formats: [format], fileName: () => fileName },
    },
  });
}

/** What other sites load, built after the page. */
const scripts: Plugin = {
  name: 'scripts-for-other-sites',
  async writeBundle() {
    await buildScript('widget/loader.ts', 'embed.js', 'iife');
    await buildScript('client/index.ts', 'client.js', 'es');
  },
};

/** It is a build of its own, so that what it shares with the visitor's page does not split that page's script. */
const operatorsConsole: Plugin = {
  name: 'console',
  async writeBundle() {
    await build({
      configFile: false,
      root: WEB,
      logLevel: 'warn',
      build: { ...PAGE_OPTIONS, emptyOutDir: false, rolldownOptions: { input: `${WEB}console.html` } },
    });
  },
};

/** The server sends these copies to browsers that take them. */
const gzipped: Plugin = {
  name: 'gzipped-copies',
  closeBundle() {
    const files = readdirSync(OUT, { recursive: true, encoding: 'utf8' });
    for (const file of files.filter((name) => /\.(js|css|svg)$/.test(name))) {
      writeFileSync(`${OUT}${file}.gz`, gzipSync(readFileSync(OUT + file), { level: 9 }));
    }
  },
};

export default defineConfig({
  root: WEB,
  plugins: [scripts, operatorsConsole, gzipped],
  build: {
    ...PAGE_OPTIONS,
    emptyOutDir: true,
    // The notices that the bundled libraries' licences ask for.
    license: { fileName: 'licences.md' },
    // The 3D engine is one large chunk, which only a 3D face loads.
    chunkSizeWarningLimit: 1200,
  },
  worker: { format: 'es' },
});
