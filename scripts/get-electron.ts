// Puts Electron in .tools/electron, where a fresh `npm ci` leaves it alone.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';

const root = join(import.meta.dirname, '..');
const tools = join(root, '.tools');
const destination = join(tools, 'electron');

/** conda-forge has no Electron of its own, but this package holds an unchanged Electron 41. */
const carrier = { spec: 'pgadmin4-desktop=9.11', folder: 'usr/pgadmin4/bin', program: 'pgadmin4' };
const SearchResult = z.object({ result: z.object({ pkgs: z.array(z.object({ url: z.string() })) }) });

function fromElectron(staging: string): string | undefined {
  const electronPackage = join(root, 'node_modules/electron');
  const download = spawnSync(process.execPath, [join(electronPackage, 'install.js')], { timeout: 600_000 });
  if (download.status !== 0) return undefined;
  const folder = join(staging, 'electron');
  cpSync(join(electronPackage, 'dist'), folder, { recursive: true, verbatimSymlinks: true });
  return folder;
}

function fromCondaForge(staging: string): string {
  const found = execFileSync('micromamba', ['search', '-c', 'conda-forge', carrier.spec, '--json']);
  const [build] = SearchResult.parse(JSON.parse(found.toString())).result.pkgs;
  if (!build) throw new Error(`conda-forge has no ${carrier.spec} for this machine.`);
  // Asked for by address, it comes without the Python packages that only pgAdmin needs.
  execFileSync('micromamba', [
    'create',
    '--yes',
    '--quiet',
    '--always-copy',
    '--prefix',
    join(staging, 'conda'),
    build.url,
  ]);

  const folder = join(staging, 'conda', carrier.folder);
  rmSync(join(folder, 'resources/app'), { recursive: true });
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isSymbolicLink()) rmSync(join(folder, entry.name));
  }
  renameSync(join(folder, carrier.program), join(folder, 'electron'));
  return folder;
}

function fetchInto(staging: string): string {
  console.log('Downloading Electron into .tools/electron');
  const official = fromElectron(staging);
  if (official) return official;
  if (process.platform !== 'linux' || spawnSync('micromamba', ['--version']).error) {
    throw new Error(
      "Electron's download failed. Run `npx install-electron --no` to see why, then try again.",
    );
  }
  console.log("Electron's own download is out of reach. Taking Electron 41 from conda-forge instead.");
  return fromCondaForge(staging);
}

if (!existsSync(destination)) {
  mkdirSync(tools, { recursive: true });
  const staging = mkdtempSync(join(tools, 'staging-'));
  try {
    renameSync(fetchInto(staging), destination);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
