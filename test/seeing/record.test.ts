import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startBridge } from '../../main/bridge.ts';
import { RecordingFolder, recordingLimits } from '../../main/store/recordings.ts';
import { useDesktop } from '../support/desktop.ts';
import { TestClient, type CallResult } from '../support/host.ts';
import { scratchFolder } from '../support/scratch.ts';
import { dotIn, openBoard, press } from './board.ts';

const desktop = useDesktop();

/** The bridge runs in this process, where its status can be read as the tray reads it. */
async function setUp(env: NodeJS.ProcessEnv = { OFFHAND_TOOLS: 'record' }) {
  const board = await openBoard(desktop);
  await desktop.cover();
  const bridge = await startBridge({
    env: { ...desktop.env, OFFHAND_HOME: scratchFolder(), OFFHAND_APP_ACCESS: 'all', ...env },
  });
  onTestFinished(() => bridge.close());
  const client = await TestClient.connect(bridge.paths.socket);
  return { board, app: board.app, bridge, client, isShown: () => bridge.engine.status().recording };
}

function pathIn({ text }: CallResult, kind: 'folder' | 'video'): string {
  return JSON.parse(new RegExp(`^${kind} (".*")$`, 'm').exec(text)![1]!);
}

function manifestOf(result: CallResult) {
  return JSON.parse(readFileSync(join(pathIn(result, 'folder'), 'recording.json'), 'utf8'));
}

test('is off until the person switches it on', async () => {
  const { app, client } = await setUp({});
  expect((await client.call('record', { app, action: 'start' })).text).toContain('switched off');
});

test('runs beside the actions, shows while it runs, and makes a video', async () => {
  const { app, client, isShown } = await setUp();
  await client.ok('record', { app, action: 'start', video: true });
  expect(isShown()).toBe(true);
  expect((await client.call('record', { app, action: 'start' })).text).toContain('already recording');
  await press(client, app, 'Count');
  await expect
    .poll(async () => (await client.ok('record', { action: 'status' })).text)
    .toMatch(/\d+ distinct frames/);
  const result = await client.ok('record', { action: 'stop' });
  expect(isShown()).toBe(false);

  const { frames, durationMs, ...rest } = manifestOf(result);
  const actions = [{ summary: expect.stringContaining('button "Count"') }];
  expect(rest).toMatchObject({ version: 1, ended: 'the client stopped it', actions });
  const folder = pathIn(result, 'folder');
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  expect(readdirSync(folder).sort()).toEqual([
    ...frames.map(({ file }: any) => file),
    'recording.json',
    'video.mp4',
  ]);
  const probe = ['-v', 'error', '-of', 'json', '-show_entries', 'stream=width,height,duration'];
  const [video] = JSON.parse(await desktop.run('ffprobe', ...probe, pathIn(result, 'video'))).streams;
  expect(video).toMatchObject({ width: 500, height: 320 });
  expect(Math.abs(video.duration * 1000 - durationMs)).toBeLessThan(200);
  await desktop.expectUndisturbed();
});

test('a sequence of a still window is one frame, which it shows', async () => {
  const { app, client, isShown } = await setUp();
  await client.ok('wait_for', { app, stable: true });
  const result = await client.ok('record', { app, action: 'sequence', seconds: 1 });
  expect(manifestOf(result)).toMatchObject({ frames: [{ atMs: 0 }], ended: 'its time was up' });
  expect(await dotIn(result)).toEqual({ x: 305, y: 207 });
  expect(isShown()).toBe(false);
});

test.each<[string, (world: Awaited<ReturnType<typeof setUp>>) => unknown, RegExp]>([
  ["the person's stop", ({ bridge }) => bridge.latch.stop(), /stopped/],
  ["the client's stop", ({ client }) => client.ok('stop'), /stopped/],
  ['a disconnection', ({ client }) => client.close(), /left/],
  ['the closing of the window', ({ board }) => desktop.run('wmctrl', '-ic', board.id), /window closed/],
])('ends with %s, and keeps its frames', async (_, end, reason) => {
  const world = await setUp();
  const started = await world.client.ok('record', { app: world.app, action: 'start' });
  await end(world);
  await expect.poll(world.isShown).toBe(false);
  expect(manifestOf(started).ended).toMatch(reason);
  expect(existsSync(join(pathIn(started, 'folder'), '000000.png'))).toBe(true);
});

test('when ffmpeg fails, it says so and keeps the frames', async () => {
  const { app, client } = await setUp();
  const programs = scratchFolder();
  writeFileSync(join(programs, 'ffmpeg'), '#!/bin/sh\necho no encoder >&2; exit 1', { mode: 0o755 });
  vi.stubEnv('PATH', `${programs}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const result = await client.ok('record', { app, action: 'sequence', seconds: 0.2, video: true });
  expect(result.text).toMatch(/No video: ffmpeg failed.*no encoder.*The frames are kept/s);
  expect(readdirSync(pathIn(result, 'folder'))).toContain('000000.png');
});

test('the disk is bounded: for one recording, for all, and by age', async () => {
  const home = scratchFolder();
  const root = join(home, 'recordings');
  const leave = (name: string, bytes: number) => {
    mkdirSync(join(root, name), { recursive: true });
    writeFileSync(join(root, name, '000000.png'), '');
    truncateSync(join(root, name, '000000.png'), bytes);
    return name;
  };
  const daysAgo = (days: number) => `${Date.now() - days * 86_400_000}-abcdef`;
  const kept = [leave(daysAgo(1), recordingLimits.bytesKept * 0.6), leave('my own folder', 1)];
  const create = () => RecordingFolder.create(home, { app: 'board', title: '', fps: 1 }, []);

  const expired = leave(daysAgo(8), 1);
  await create();
  const crowdedOut = leave(daysAgo(2), recordingLimits.bytesKept * 0.6);
  expect(readdirSync(root)).not.toContain(expired);
  const folder = await create();
  expect(readdirSync(root)).not.toContain(crowdedOut);
  expect(readdirSync(root)).toEqual(expect.arrayContaining(kept));

  expect(await folder.addFrame(0, Buffer.alloc(10))).toBe(true);
  expect(await folder.addFrame(1, Buffer.alloc(recordingLimits.bytesEach))).toBe(false);
  expect(folder.manifest.frames).toHaveLength(1);
});
