import { execFile } from 'node:child_process';
import fs from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { Failure, messageOf } from '../base/failure.ts';
import { hasErrorCode } from '../base/files.ts';
import type { Size } from '../base/geometry.ts';
import { limits } from '../base/limits.ts';
import { recordingLimits, type Manifest, type RecordingFolder } from './recordings.ts';

/** An app that was started from the Finder does not have these on its path. */
const homebrew = ['/opt/homebrew/bin', '/usr/local/bin'];
/** No frame is repeated or reordered, so a long, still recording is quick to encode. */
const encoding = ['-fps_mode', 'vfr', '-bf', '0', '-preset', 'veryfast'];

/** Each frame for as long as it showed. The last is named twice, or its duration would be ignored. */
function playlist({ frames, durationMs }: Manifest): string {
  const entries = frames.map(
    ({ atMs, file }, at) => `file ${file}\nduration ${((frames[at + 1]?.atMs ?? durationMs) - atMs) / 1000}`,
  );
  return ['ffconcat version 1.0', ...entries, `file ${frames.at(-1)?.file}`].join('\n');
}

/** Makes an MP4 of the frames, beside them, and gives its path. */
export async function makeVideo(folder: RecordingFolder, size: Size, signal: AbortSignal): Promise<string> {
  // Players need even sides, and one size even if the window was resized.
  const sides = [size.width, size.height].map((side) => side + (side % 2)).join(':');
  const filter = `scale=${sides}:force_original_aspect_ratio=decrease,pad=${sides},format=yuv420p`;
  const [list, video] = [path.join(folder.path, 'frames.txt'), path.join(folder.path, 'video.mp4')];
  const output = ['-vf', filter, ...encoding, '-fs', String(recordingLimits.bytesEach)];
  const env = { ...process.env, PATH: [process.env.PATH ?? [], homebrew].flat().join(path.delimiter) };
  try {
    await fs.writeFile(list, playlist(folder.manifest));
    const args = ['-nostdin', '-v', 'error', '-y', '-f', 'concat', '-i', list, ...output, video];
    await promisify(execFile)('ffmpeg', args, { env, signal, timeout: limits.waitMs, killSignal: 'SIGKILL' });
    return video;
  } catch (error) {
    await fs.rm(video, { force: true });
    signal.throwIfAborted();
    const missing = hasErrorCode(error, 'ENOENT');
    throw new Failure(
      'unsupported',
      missing ? 'ffmpeg is not installed.' : `ffmpeg failed: ${messageOf(error)}`,
    );
  } finally {
    await fs.rm(list, { force: true });
  }
}
