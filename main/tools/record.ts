import { z } from 'zod';
import { limits } from '../base/limits.ts';
import { latestFrame, recordSequence, startRecording, stopRecording } from '../observe/motion/record.ts';
import { recordingLimits } from '../store/recordings.ts';
import { app, maxEdge, rate, windowParameters } from './parameters.ts';
import { defineTool, invalid, overLimit } from './tool.ts';

const actions = { sequence: recordSequence, start: startRecording, status: latestFrame, stop: stopRecording };

export const recordTool = defineTool({
  name: 'record',
  description:
    "Save a window's frames to disk. sequence records for seconds (default 3) and shows some. start records beside your actions until stop; status shows the newest frame. video also makes an MP4.",
  effect: 'act',
  group: 'record',
  input: {
    action: z.enum(['sequence', 'start', 'status', 'stop']),
    ...windowParameters,
    app: app.optional(),
    fps: rate(30),
    seconds: z
      .number()
      .min(0.1)
      .max(recordingLimits.seconds, overLimit(recordingLimits.seconds, 's'))
      .optional(),
    max_edge: maxEdge,
    video: z.boolean().optional(),
  },
  check({ action, app: named, window_id, seconds = 0 }) {
    if ((action === 'sequence' || action === 'start') && named === undefined && window_id === undefined)
      throw invalid(`${action} needs app.`);
    if (action === 'sequence' && seconds * 1000 > limits.waitMs)
      throw invalid(`A sequence lasts at most ${limits.waitMs / 1000} s. Use start and stop for more.`);
  },
  run: (call, args) => actions[args.action](call, args),
});
