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
    rolldownOptions: {
      input: { offhand: 'main/cli/main.ts', 'pixel-worker': 'main/vision/pixel-worker.ts' },
      output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
    },
  },
};

/** Each is one build, made in this order. The first empties dist. */
const environments = { node };

export default defineConfig({
  publicDir: false,
  environments,
  builder: {
    async buildApp(builder) {
      for (const name of Object.keys(environments)) await builder.build(builder.environments[name]!);
    },
  },
});
