import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Catalog } from '../../main/desktop/linux/apps/catalog.ts';
import { commandLine, parseDesktopEntry } from '../../main/desktop/linux/apps/desktop-entry.ts';
import { scratchFolder } from '../support/scratch.ts';

const entry = (lines: string) =>
  parseDesktopEntry('app', '/apps/app.desktop', `[Desktop Entry]\nType=Application\nName=App\n${lines}`);

test('reads a file with a BOM, CRLF, comments, translations and actions', () => {
  const lines = [
    '\uFEFF# Note',
    '[Desktop Entry]',
    'Type=Application',
    'Name = Editor',
    'Name[de]=Bearbeiter',
  ];
  const text = [...lines, 'Exec=env A=1 /opt/editor %U', '[Desktop Action new]', 'Name=New', 'Exec=other'];
  expect(parseDesktopEntry('editor', '', text.join('\r\n'))).toMatchObject({
    name: 'Editor',
    program: 'editor',
  });
});

test.each(['Exec=a\nHidden=true', 'Exec=a\nTerminal=true', ''])('skips %j', (lines) => {
  expect(entry(lines)).toBeUndefined();
});

test('documents go where the field code stands, untouched', () => {
  const line = commandLine(entry('Exec=app %i --zoom=50%% %F --last')!, ['-n'], ['/a %U b', 'file:///c%20d']);
  expect(line).toEqual(['app', '--zoom=50%', '-n', '/a %U b', '/c d', '--last']);
});

test.each([
  ['app -title %c %U', 'app -title App -n file:///a'],
  ['app %i --from %k %d %f\nIcon=pen', 'app --icon pen --from /apps/app.desktop -n /a'],
  ['app --url=%u --last', 'app -n --url=file:///a --last'],
  ['app -- %U', 'app -n -- file:///a'],
  ['app 100%%f', 'app 100%f -n file:///a'],
])('Exec=%j runs %s', (exec, line) => {
  expect(commandLine(entry(`Exec=${exec}`)!, ['-n'], ['file:///a'])).toEqual(line.split(' '));
});

test('an entry whose TryExec program is missing is no installed app', async () => {
  const data = scratchFolder();
  mkdirSync(join(data, 'applications'));
  for (const name of ['sh', 'removed-long-ago']) {
    const text = `[Desktop Entry]\nType=Application\nName=${name}\nExec=${name}\nTryExec=${name}`;
    writeFileSync(join(data, 'applications', `${name}.desktop`), text);
  }
  const catalog = new Catalog({ PATH: process.env.PATH, XDG_DATA_HOME: data, XDG_DATA_DIRS: data });
  expect((await catalog.list()).map(({ name }) => name)).toEqual(['sh']);
});

test('any quoted argument comes back as it was', async () => {
  const quote = (argument: string) => `"${argument.replace(/["`$\\]/g, '\\$&')}"`.replaceAll('\\', '\\\\');
  await fc.assert(
    fc.property(fc.array(fc.string()), (args) => {
      expect(entry(`Exec=app ${args.map(quote).join(' ')}`)?.command).toEqual(['app', ...args]);
    }),
  );
});
