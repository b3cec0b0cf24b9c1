import { execFile } from 'node:child_process';
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import type { InstalledApp, Launch } from '../scene.ts';
import type { Helper } from './helper.ts';
import type { Bundle } from './protocol.ts';
import { otherNames } from './scenes.ts';

const systemFolders = ['/Applications', '/System/Applications', '/System/Library/CoreServices/Applications'];
const finder = '/System/Library/CoreServices/Finder.app';

function toInstalledApp(bundle: Bundle): InstalledApp {
  const name = path.basename(bundle.path, '.app');
  return { name, id: bundle.id, aliases: otherNames(name, [bundle.name, bundle.executable]) };
}

/** Suites and Utilities keep their apps one folder down. */
async function bundlesIn(folder: string, depth = 1): Promise<string[]> {
  const paths = (await fs.readdir(folder).catch(() => [])).map((name) => path.join(folder, name));
  const found = paths.map(async (entry) => {
    if (entry.endsWith('.app')) return [entry];
    return depth > 0 ? bundlesIn(entry, depth - 1) : [];
  });
  return (await Promise.all(found)).flat();
}

export async function installedApps(helper: Helper, env: NodeJS.ProcessEnv): Promise<InstalledApp[]> {
  const folders = [...systemFolders, path.join(env.HOME ?? os.homedir(), 'Applications')];
  const paths = (await Promise.all(folders.map((folder) => bundlesIn(folder)))).flat();
  const bundles = await helper.call('bundles', { paths: [...paths, finder] });
  return [...new Map(bundles.map((bundle) => [bundle.id, toInstalledApp(bundle)])).values()];
}

function toUrl(document: string): string {
  return path.isAbsolute(document) ? pathToFileURL(document).href : (URL.parse(document)?.href ?? document);
}

export async function handlerFor(helper: Helper, document: string): Promise<InstalledApp | undefined> {
  return (await helper.call('handler', { url: toUrl(document) })).map(toInstalledApp)[0];
}

export async function launch(helper: Helper, request: Launch): Promise<{ pid: number }> {
  const app = path.isAbsolute(request.app)
    ? /^.*\.app(?=\/?$|\/Contents\/MacOS\/)/.exec(request.app)?.[0]
    : request.app;
  const { args, newInstance, documents } = request;
  if (!app) return { pid: await helper.call('start', { path: request.app, args: [...args, ...documents] }) };
  return { pid: await helper.call('launch', { app, args, newInstance, urls: documents.map(toUrl) }) };
}

export async function ancestry(pid: number): Promise<number[]> {
  const { stdout } = await promisify(execFile)('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid=']);
  const parents = new Map(
    [...stdout.matchAll(/(\d+) +(\d+)/g)].map(([, own, parent]) => [Number(own), Number(parent)]),
  );
  const line: number[] = [];
  for (let next = parents.get(pid); next && !line.includes(next); next = parents.get(next)) line.push(next);
  return line;
}
