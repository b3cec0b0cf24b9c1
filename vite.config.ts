import { chmodSync } from 'node:fs';
import { defineConfig, type EnvironmentOptions } from 'vite';

/** Left in node_modules and loaded on first use: they hold native code, or files of their own. */
const external = ['playwright-core', '@napi-rs/canvas', 'electron', 'node-mac-permissions'];

/**
 * Code that runs on Node, each entry as dist/NAME.js. All else is bundled, so that it starts fast and
 * runs on Node 20. Chunks lie beside the entries, so a worker is found from any of them.
 */
const node: EnvironmentOptions = {
  consumer: 'server',
  resolve: { noExternal: true, external, mainFields: ['module', 'main'] },
  build: {
    target: 'node20',
    license: { fileName: 'licenses.md' },
    rolldownOptions: {
      input: {
        offhand: 'main/cli/main.ts',
        app: 'main/app/main.ts',
        'pixel-worker': 'main/vision/pixel-worker.ts',
      },
      output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
    },
  },
};

/** A sandboxed page can preload only a single CommonJS file. */
const preload: EnvironmentOptions = {
  consumer: 'server',
  resolve: { external },
  build: {
    emptyOutDir: false,
    rolldownOptions: {
      input: 'main/app/preload.ts',
      output: { format: 'cjs', entryFileNames: 'preload.cjs' },
    },
  },
};

/** The app's pages, as dist/renderer/NAME/index.html. */
const client: EnvironmentOptions = {
  build: {
    target: 'chrome146',
    emptyOutDir: false,
    assetsDir: 'renderer/assets',
    modulePreload: false,
    rolldownOptions: {
      input: ['panel', 'prompt', 'cursor', 'self-test'].map((page) => `renderer/${page}/index.html`),
    },
  },
};

/** Each is one build, made in this order. The first empties dist. */
const environments = { node, preload, client };

export default defineConfig({
  publicDir: false,
  environments,
  builder: {
    async buildApp(builder) {
      for (const name of Object.keys(environments)) await builder.build(builder.environments[name]!);
      // npm does this when it links the command, but not after each later build.
      chmodSync('dist/offhand.js', 0o755);
    },
  },
});
