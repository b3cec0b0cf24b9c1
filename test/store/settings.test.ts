import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { defaultSettings } from '../../main/store/settings-schema.ts';
import { SettingsStore } from '../../main/store/settings.ts';
import { readVariables, variables } from '../../main/store/variables.ts';
import { fillDisk } from '../support/full-disk.ts';
import { scratchFolder } from '../support/scratch.ts';

const cautious = {
  windowRecovery: 'never',
  skyClick: 'never',
  realPointer: 'never',
  appAccess: 'ask',
  logRetentionDays: 3650,
};

function settingsFile(content?: string | Buffer) {
  const file = join(scratchFolder(), 'settings.json');
  if (content !== undefined) fs.writeFileSync(file, content);
  return file;
}

describe('the file', () => {
  test('starts as the defaults, versioned and private', () => {
    const file = settingsFile();
    expect(new SettingsStore(file, {}).current).toEqual(defaultSettings);
    expect(JSON.parse(fs.readFileSync(file, 'utf8'))).toEqual({ version: 1, ...defaultSettings });
    expect(fs.statSync(file).mode & 0o777).toBe(0o600);
  });

  test('keeps a change for the next start, and tells listeners', () => {
    const file = settingsFile();
    const store = new SettingsStore(file, {});
    const listener = vi.fn();
    store.changed.subscribe(listener);
    store.update({ toolGroups: ['files'] });
    expect(listener).toHaveBeenCalledOnce();
    expect(new SettingsStore(file, {}).current.toolGroups).toEqual(['files']);
  });

  test('may have a BOM, CRLF, comments and trailing commas, which a change keeps', () => {
    const text = '\uFEFF{\r\n\t"version": 1,\r\n\t"cursor": false, // too busy\r\n}\r\n';
    const file = settingsFile(text);
    const store = new SettingsStore(file, {});
    expect([store.current.cursor, store.problems]).toEqual([false, []]);
    store.update({ cursor: true });
    expect(fs.readFileSync(file, 'utf8')).toBe(text.replace('false', 'true'));
  });

  test('does not reach a running host when edited, even through a later change', () => {
    const file = settingsFile();
    const store = new SettingsStore(file, {});
    fs.writeFileSync(file, '{"version": 1, "appAccess": "all"}');
    store.update({ cursor: false });
    expect(store.current.appAccess).toBe('ask');
  });

  test('has a misspelled setting pointed out', () => {
    expect(new SettingsStore(settingsFile('{"skyclick": "never"}'), {}).problems.join()).toContain(
      '"skyclick"',
    );
  });

  test.for([
    ['cut short', '{"version": 1, "windowRecovery": "always", "sky', /line 1/],
    ['empty', '', /it is empty/],
    ['a list', '[]', /expected object/],
    ['wrong in one value', '{"windowRecovery": "always", "realPointer": "always"}', /realPointer/],
    ['wrong in one approval', '{"approvals": [{"key": "browser"}]}', /approvals\[0\]\.label/],
    ['in UTF-16', Buffer.from('\uFEFF{}', 'utf16le'), /utf-8/],
  ] as const)('when %s, is kept aside and turns every risk path off for good', ([, content, cause]) => {
    const file = settingsFile(content);
    const store = new SettingsStore(file, {});
    expect(store.current).toMatchObject(cautious);
    expect(store.problems[0]).toMatch(cause);
    const aside = fs.readdirSync(dirname(file)).filter((name) => name.includes('damaged'));
    expect(aside.map((name) => fs.readFileSync(join(dirname(file), name)))).toEqual([Buffer.from(content)]);
    expect(new SettingsStore(file, {}).current).toMatchObject(cautious);
  });

  test('from a newer version is neither trusted nor touched', () => {
    const text = '{"version": 2, "windowRecovery": "always"}';
    const file = settingsFile(text);
    const store = new SettingsStore(file, {});
    store.update({ cursor: false });
    expect(store.current).toMatchObject({ ...cautious, cursor: false });
    expect(store.problems.join()).toContain('newer Offhand');
    expect(fs.readFileSync(file, 'utf8')).toBe(text);
  });

  test('stays whole on a full disk, while the change holds and is saved later', () => {
    const file = settingsFile();
    const store = new SettingsStore(file, {});
    const free = fillDisk(10);
    store.update({ skyClick: 'never' });
    expect([store.current.skyClick, store.problems.join()]).toEqual([
      'never',
      expect.stringContaining('ENOSPC'),
    ]);
    expect(new SettingsStore(file, {}).current).toEqual(defaultSettings);
    expect(fs.readdirSync(dirname(file))).toEqual(['settings.json']);
    free();
    store.flush();
    expect([new SettingsStore(file, {}).current.skyClick, store.problems]).toEqual(['never', []]);
  });
});

describe('variables', () => {
  test('exist for every setting but the approvals', () => {
    expect([...variables.map(([key]) => key), 'approvals'].sort()).toEqual(
      Object.keys(defaultSettings).sort(),
    );
  });

  test.for([
    [{ OFFHAND_ALLOW_WINDOW_RECOVERY: '1' }, { windowRecovery: 'always' }],
    [{ OFFHAND_ALLOW_GLOBAL_POINTER_FALLBACKS: '1' }, { realPointer: 'asked' }],
    [{ OPEN_ZCODE_CUA_ALLOW_GLOBAL_POINTER: '1' }, { realPointer: 'asked' }],
    [{ OPEN_COMPUTER_USE_SCROLL_TARGET_INTO_VIEW: 'Off' }, { scrollIntoView: false }],
    [{ OFFHAND_AUTO_SKY_CLICK: '0', OPEN_COMPUTER_USE_AUTO_SKY_CLICK: '1' }, { skyClick: 'never' }],
    [{ OFFHAND_TOOLS: 'files, browser' }, { toolGroups: ['files', 'browser'] }],
    [{ OFFHAND_TOOLS: 'all' }, { toolGroups: expect.arrayContaining(['timeline', 'sandbox']) }],
    [{ OFFHAND_VISUAL_CURSOR_COALESCE_MS: '0', OFFHAND_APP_ACCESS: '' }, { cursorCoalesceMs: 0 }],
  ])('%o gives %o', ([env, values]) => {
    expect(readVariables(env as NodeJS.ProcessEnv).values).toEqual(values);
  });

  test.for([
    ['OFFHAND_ALLOW_GLOBAL_POINTER_FALLBACKS', 'always', 'never, asked, 1 or 0'],
    ['OFFHAND_APP_ACCESS', 'any', 'ask, opened or all'],
    ['OFFHAND_TOOLS', 'files,brwser', 'browser'],
    ['OFFHAND_VISUAL_CURSOR_IDLE_SWAY_MS', '1e3', 'from 0 to 10000'],
  ])('%s=%s is refused with the choices', ([name, value, choices]) => {
    expect(() => readVariables({ [name!]: value })).toThrow(new RegExp(`${name} is "${value}".*${choices}`));
  });

  test('lock their setting and never reach the file', () => {
    const file = settingsFile();
    const store = new SettingsStore(file, { OFFHAND_APP_ACCESS: 'all' });
    store.update({ ...store.current, cursor: false });
    store.update({ appAccess: 'opened' });
    expect([store.current.appAccess, store.locked]).toEqual(['all', { appAccess: 'OFFHAND_APP_ACCESS' }]);
    expect(new SettingsStore(file, {}).current).toEqual({ ...defaultSettings, cursor: false });
  });
});
