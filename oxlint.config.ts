import { defineConfig, type OxlintOverride } from 'oxlint';

/** What each folder of `main/` may import besides itself and `base/`. */
const layers: Record<string, string[]> = {
  base: [],
  desktop: [],
  store: [],
  clients: [],
  cursor: ['store'],
  vision: ['desktop'],
  safety: ['desktop', 'store'],
  session: ['desktop', 'store', 'cursor', 'vision', 'safety'],
  observe: ['desktop', 'store', 'vision', 'safety', 'session'],
  act: ['desktop', 'store', 'cursor', 'vision', 'safety', 'session', 'observe'],
  tools: ['desktop', 'store', 'vision', 'safety', 'session', 'observe', 'act'],
  mcp: ['store', 'tools'],
  cli: ['desktop', 'store', 'clients', 'safety', 'tools', 'mcp'],
  app: ['desktop', 'store', 'clients', 'cursor', 'safety', 'session', 'mcp', 'cli'],
};

/** Packages that one folder keeps to itself. */
const owners: Record<string, string> = {
  electron: 'app',
  '@modelcontextprotocol/**': 'mcp',
  'dbus-native': 'desktop',
  x11: 'desktop',
  'playwright-core': 'desktop',
  '@napi-rs/canvas': 'vision',
};

function importRules([folder, allowed]: [string, string[]]): OxlintOverride {
  const closed = Object.keys(layers).filter((other) => ![folder, 'base', ...allowed].includes(other));
  const packages = Object.keys(owners).filter((name) => owners[name] !== folder);
  const patterns = [
    { regex: `^(\\.\\./)+(${closed.join('|')})/`, message: `${folder}/ may not import that folder.` },
    { group: packages, message: 'Another folder owns that package.' },
  ];
  return { files: [`main/${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig({
  plugins: ['typescript', 'unicorn', 'oxc', 'import', 'react', 'jsx-a11y'],
  categories: { correctness: 'error' },
  ignorePatterns: ['dist', 'release', '.tools'],
  rules: { eqeqeq: 'error', 'prefer-const': 'error', 'import/no-cycle': 'error' },
  overrides: [
    {
      files: ['main/**', 'renderer/**', 'scripts/**', 'bench/support/**'],
      rules: {
        'max-lines': ['error', { max: 350 }],
        'typescript/consistent-type-assertions': ['error', { assertionStyle: 'never' }],
        'typescript/explicit-function-return-type': ['error', { allowExpressions: true }],
        'typescript/no-explicit-any': 'error',
        'typescript/no-misused-promises': 'error',
        'typescript/no-non-null-assertion': 'error',
      },
    },
    ...Object.entries(layers).map(importRules),
  ],
});
