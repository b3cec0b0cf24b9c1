import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandLine, parseDesktopEntry } from '../../main/desktop/linux/apps/desktop-entry.ts';

const entry = (lines: string) =>
  parseDesktopEntry('app', `[Desktop Entry]\nType=Application\nName=App\n${lines}`);

test('reads a file with a BOM, CRLF, comments, translations and actions', () => {
  const lines = [
    '\uFEFF# Note',
    '[Desktop Entry]',
    'Type=Application',
    'Name = Editor',
    'Name[de]=Bearbeiter',
  ];
  const text = [...lines, 'Exec=env A=1 /opt/editor %U', '[Desktop Action new]', 'Name=New', 'Exec=other'];
  expect(parseDesktopEntry('editor', text.join('\r\n'))).toMatchObject({ name: 'Editor', program: 'editor' });
});

test.each(['Exec=a\nHidden=true', 'Exec=a\nTerminal=true', ''])('skips %j', (lines) => {
  expect(entry(lines)).toBeUndefined();
});

test('documents go where the field code stands, untouched', () => {
  const line = commandLine(entry('Exec=app %i --zoom=50%% %F --last')!, ['-n'], ['/a %U b', 'file:///c%20d']);
  expect(line).toEqual(['app', '--zoom=50%', '-n', '/a %U b', '/c d', '--last']);
});

test('any quoted argument comes back as it was', async () => {
  const quote = (argument: string) => `"${argument.replace(/["`$\\]/g, '\\$&')}"`.replaceAll('\\', '\\\\');
  await fc.assert(
    fc.property(fc.array(fc.string()), (args) => {
      expect(entry(`Exec=app ${args.map(quote).join(' ')}`)?.command).toEqual(['app', ...args]);
    }),
  );
});
