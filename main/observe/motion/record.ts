import { attached } from '../../base/attached.ts';
import { Failure, isFailure } from '../../base/failure.ts';
import type { Size } from '../../base/geometry.ts';
import { limits } from '../../base/limits.ts';
import { count, quote } from '../../base/quote.ts';
import { observed, type Call, type Image, type Reply } from '../../session/call.ts';
import type { Session } from '../../session/session.ts';
import { recordingLimits, type Manifest, type RecordingFolder } from '../../store/recordings.ts';
import { makeVideo } from '../../store/video.ts';
import { findShownPlace, type ViewArgs } from '../images/view.ts';
import { windowHeading } from '../windows/place.ts';
import { Recorder } from './recorder.ts';

export interface RecordArgs extends Pick<ViewArgs, 'app' | 'window_id'> {
  fps?: number;
  seconds?: number;
  max_edge?: number;
  video?: boolean;
}

const sequenceImages = 6;
const sequenceEdge = 800;
const actionsShown = 50;

/** The recording that a client started and has not collected yet. */
const slotOf = attached<Session, { recorder?: Recorder; video?: boolean }>(() => ({}));

function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}

/** Frames spread evenly from the first to the last, as many as a result has room for. */
async function someFrames(
  folder: RecordingFolder,
  frames: Manifest['frames'],
): Promise<{ line: string; images: Image[] }> {
  for (let amount = Math.min(sequenceImages, frames.length); amount > 0; amount--) {
    const step = (frames.length - 1) / Math.max(1, amount - 1);
    const chosen = Array.from({ length: amount }, (_, at) => frames.at(-1 - Math.round(at * step)) ?? [])
      .flat()
      .reverse();
    const files = await Promise.all(chosen.map(({ file }) => folder.readFrame(file)));
    if (files.reduce((sum, { length }) => sum + length, 0) > limits.imageBytes) continue;
    const line = `Images at ${chosen.map(({ atMs }) => seconds(atMs)).join(', ')}. Take no coordinates from them.`;
    return { line, images: files.map((data) => ({ data, mimeType: 'image/png' })) };
  }
  return { line: 'The frames are too large to show here. A smaller max_edge makes them fit.', images: [] };
}

async function videoLines({ signal }: Call, folder: RecordingFolder, size: Size): Promise<string[]> {
  try {
    return [`video ${quote(await makeVideo(folder, size, signal))}`];
  } catch (error) {
    if (isFailure(error, 'unsupported')) return [`No video: ${error.message} The frames are kept.`];
    throw error;
  }
}

async function summary(call: Call, recorder: Recorder, video = false): Promise<string[]> {
  const folder = await recorder.finished;
  const { frames, actions, durationMs, ended } = folder.manifest;
  return [
    `recorded ${seconds(durationMs)}, ${count(frames.length, 'distinct frame')}, until ${ended}`,
    `folder ${quote(folder.path)}`,
    ...(video && recorder.size ? await videoLines(call, folder, recorder.size) : []),
    ...actions.slice(-actionsShown).map(({ atMs, summary: action }) => `${seconds(atMs)} ${action}`),
  ];
}

export async function recordSequence(call: Call, args: RecordArgs): Promise<Reply> {
  const place = await findShownPlace(call, args);
  const plan = { fps: args.fps ?? 4, seconds: args.seconds ?? 3, maxEdge: args.max_edge ?? sequenceEdge };
  const recorder = new Recorder(call, place, plan);
  call.signal.addEventListener('abort', () => recorder.end('the call was cancelled'));
  const folder = await recorder.finished;
  const { line, images } = await someFrames(folder, folder.manifest.frames);
  return observed(
    [windowHeading(place), ...(await summary(call, recorder, args.video)), line].join('\n'),
    {},
    images,
  );
}

export async function startRecording(call: Call, args: RecordArgs): Promise<Reply> {
  const place = await findShownPlace(call, args);
  const slot = slotOf(call.session);
  if (slot.recorder?.isRunning)
    throw new Failure('invalid_arguments', 'This connection is already recording. Stop that first.');
  const plan = {
    fps: args.fps ?? 10,
    seconds: args.seconds ?? recordingLimits.seconds,
    maxEdge: args.max_edge,
  };
  const recorder = new Recorder(call, place, plan);
  Object.assign(slot, { recorder, video: args.video });
  const { path } = await recorder.started;
  const text = `recording ${windowHeading(place)} for at most ${plan.seconds} s\nfolder ${quote(path)}`;
  return observed(text, { effect: 'applied' });
}

function currentRecorder({ session }: Call): Recorder {
  const { recorder } = slotOf(session);
  if (recorder) return recorder;
  throw new Failure('invalid_arguments', 'This connection has no recording. Begin one with action "start".');
}

export async function latestFrame(call: Call): Promise<Reply> {
  const folder = await currentRecorder(call).started;
  const { frames, ended } = folder.manifest;
  const { line, images } = await someFrames(folder, frames.slice(-1));
  const state = ended === undefined ? 'recording' : `recorded until ${ended}`;
  return observed(`${state}, ${count(frames.length, 'distinct frame')}\n${line}`, {}, images);
}

export async function stopRecording(call: Call, args: RecordArgs): Promise<Reply> {
  const recorder = currentRecorder(call);
  const slot = slotOf(call.session);
  slot.recorder = undefined;
  await recorder.stop();
  const lines = await summary(call, recorder, args.video ?? slot.video);
  return observed(lines.join('\n'), { outcome: 'closed', effect: 'applied' });
}
