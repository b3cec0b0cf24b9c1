// Each folder in fixtures/stored is a state folder as that release wrote it. None is ever edited.
import fs from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { ActionLog } from '../../main/store/action-log.ts';
import { RecordingFolder } from '../../main/store/recordings.ts';
import { SettingsStore } from '../../main/store/settings.ts';
import { ShellCounter } from '../../main/store/shell-counter.ts';
import { StopLatch } from '../../main/store/stop-latch.ts';
import { scratchFolder } from '../support/scratch.ts';

const textOf = (...parts: string[]) => fs.readFileSync(join(...parts), 'utf8');

function withoutVersion(json: string) {
  const { version: _, ...content } = JSON.parse(json);
  return content;
}

describe.for([{ release: '0.1.0', usedAt: '2027-01-02T10:00:00Z' }])(
  'what $release stored',
  ({ release, usedAt }) => {
    const stored = join(import.meta.dirname, '../fixtures/stored', release);
    let home: string;
    const openSettings = () => new SettingsStore(join(home, 'settings.json'), {});

    beforeEach(() => {
      // Retention would otherwise clear the fixtures away as they age.
      vi.setSystemTime(usedAt);
      home = scratchFolder();
      fs.cpSync(stored, home, { recursive: true });
      for (const name of fs.readdirSync(home)) fs.utimesSync(join(home, name), new Date(), new Date());
    });
    afterEach(() => void vi.useRealTimers());

    test('every setting and approval holds, also after a change is saved', () => {
      const chosen = withoutVersion(textOf(stored, 'settings.json'));
      const settings = openSettings();
      expect(settings.problems).toEqual([]);
      expect(settings.current).toMatchObject(chosen);
      expect(settings.current.approvals.map(({ label }) => label)).toEqual(['TextEdit', 'browser control']);

      settings.update({ cursor: true });
      expect(openSettings().current).toMatchObject({ ...chosen, cursor: true });
    });

    test('the log gives every entry whole: rotated, current, and under way at a kill', async () => {
      const written = ['actions.1.jsonl', 'actions.jsonl', 'actions.jsonl.pending']
        .flatMap((name) => textOf(stored, name).trimEnd().split('\n'))
        .map(withoutVersion);
      const log = new ActionLog(join(home, 'actions.jsonl'), openSettings());
      onTestFinished(() => log.close());
      expect(written).toHaveLength(5);
      expect(await log.read()).toEqual(written);
    });

    test("the person's stop still holds", () => {
      expect(new StopLatch(home)).toMatchObject({ stopped: true, problems: [] });
    });

    test('no index of the shell is given out again', () => {
      expect(new ShellCounter(home).next).toBe(JSON.parse(textOf(stored, 'shell.json')).next);
    });

    test('a recording is left whole, and one made today reads the same', async () => {
      const [name] = fs.readdirSync(join(stored, 'recordings'));
      const old = join(home, 'recordings', name!);
      const manifest = JSON.parse(textOf(old, 'recording.json'));
      const { app, title, fps, frames, actions, durationMs, ended } = manifest;

      const today = await RecordingFolder.create(home, { app, title, fps }, []);
      for (const { atMs, file } of frames) await today.addFrame(atMs, fs.readFileSync(join(old, file)));
      Object.assign(today.manifest, { actions, durationMs, ended });
      today.save();

      expect(textOf(old, 'recording.json')).toBe(textOf(stored, 'recordings', name!, 'recording.json'));
      expect(fs.readdirSync(today.path)).toEqual(fs.readdirSync(old));
      expect(JSON.parse(textOf(today.path, 'recording.json'))).toMatchObject({
        ...manifest,
        startedAt: new Date().toISOString(),
      });
    });
  },
);
