// Runs the named steps, each of which says what it installs and returns at once when there is nothing to do.
// It runs before `npm ci`, so it may import only Node's own modules and files that keep to the same rule.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { valueAt } from '../main/base/records.ts';
import { appPackages, electronPackages, runPackages, testPackages } from './debian-packages.ts';

function run(command: string, ...args: string[]): void {
  const { status, error } = spawnSync(command, args, { stdio: 'inherit' });
  if (status === 0) return;
  console.error(
    `Set-up stopped: \`${[command, ...args].join(' ')}\` failed${error ? ` (${error.message})` : ''}.`,
  );
  process.exit(1);
}

function installDebianPackages(packages: string[]): void {
  if (process.platform !== 'linux') return;
  if (!fs.existsSync('/etc/debian_version')) {
    console.log(`Make sure that you have this system's equivalents of: ${packages.join(' ')}`);
    return;
  }
  const known = execFileSync('dpkg-query', ['--show', '--showformat=${Package} ${db:Status-Status}\n']);
  const states = new Set(known.toString().split('\n'));
  const missing = packages.filter((name) => !states.has(`${name} installed`));
  if (missing.length === 0) return;
  console.log(`Installing Debian packages: ${missing.join(' ')}`);
  const aptGet = (...args: string[]): void => {
    const words = [
      'DEBIAN_FRONTEND=noninteractive',
      'apt-get',
      '-qq',
      '-o',
      'DPkg::Lock::Timeout=600',
      ...args,
    ];
    if (process.getuid?.() === 0) run('env', ...words);
    else run('sudo', 'env', ...words);
  };
  aptGet('update');
  aptGet('install', '--yes', '--no-install-recommends', '-o', 'Dpkg::Use-Pty=0', ...missing);
}

function readJson(file: string): unknown {
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {};
}

function lockedPackages(file: string): Map<string, unknown> {
  return new Map(Object.entries(valueAt(readJson(file), 'packages') ?? {}));
}

function installModules(): void {
  const installed = lockedPackages('node_modules/.package-lock.json');
  const isCurrent = [...lockedPackages('package-lock.json')].every(
    ([path, wanted]) =>
      path === '' ||
      (valueAt(wanted, 'optional') && !installed.has(path)) ||
      valueAt(wanted, 'version') === valueAt(installed.get(path), 'version'),
  );
  if (isCurrent) return;
  if (fs.lstatSync('node_modules', { throwIfNoEntry: false })?.isSymbolicLink()) {
    console.log('node_modules differs from package-lock.json, but it is a link, so it is left as it is.');
    return;
  }
  console.log('Installing the npm packages of package-lock.json into node_modules');
  run('npm', 'ci', '--include=dev', '--no-audit', '--no-fund');
}

function installElectron(): void {
  run(process.execPath, 'scripts/get-electron.ts');
  if (process.platform !== 'linux') return;
  const libraries = execFileSync('ldd', ['.tools/electron/electron']);
  if (libraries.includes('not found')) installDebianPackages(electronPackages);
}

/** The benchmark's own packages, which are no dependencies of the product. */
function installPeer(): void {
  const wanted = Object.entries({ '@trycua/cua-driver': '0.37.0', 'js-tiktoken': '1.0.21' });
  const versionOf = (name: string): unknown =>
    valueAt(readJson(`.tools/bench/node_modules/${name}/package.json`), 'version');
  if (wanted.every(([name, version]) => versionOf(name) === version)) return;
  const names = wanted.map((pair) => pair.join('@'));
  console.log(`Installing into .tools/bench: ${names.join(' ')}`);
  run('npm', 'install', '--prefix', '.tools/bench', '--ignore-scripts', '--no-audit', '--no-fund', ...names);
}

function build(): void {
  const builtAt = fs.statSync('dist/offhand.js', { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = fs.globSync(['{main,renderer,assets}/**', 'package*.json', 'vite.config.ts']);
  if (sources.every((file) => fs.statSync(file).mtimeMs < builtAt)) return;
  console.log('Building into dist');
  run('vite', 'build', '--logLevel', 'warn');
}

/** In the order in which they run. */
const steps: Record<string, () => void> = {
  runtime: () => installDebianPackages(runPackages),
  apps: () => installDebianPackages(appPackages),
  'test-tools': () => installDebianPackages(testPackages),
  modules: installModules,
  electron: installElectron,
  peer: installPeer,
  // A Mac runs on these programs, while other systems build them only for their tests.
  'mac-programs': () => process.platform === 'darwin' && run('scripts/build-native.sh'),
  native: () => {
    installDebianPackages(['debootstrap']);
    if (process.platform === 'linux') run('scripts/install-swift.sh');
    run('scripts/build-native.sh');
  },
  build,
};

const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !(name in steps));
if (unknown)
  throw new Error(`There is no step "${unknown}". The steps are ${Object.keys(steps).join(', ')}.`);
for (const [name, step] of Object.entries(steps)) if (wanted.includes(name)) step();
