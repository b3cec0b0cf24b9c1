import { boundsOf, mapRect } from '../../base/geometry.ts';
import { limits } from '../../base/limits.ts';
import { pause } from '../../base/waiting.ts';
import { observed, type Call, type Reply } from '../../session/call.ts';
import { lookTimes, MotionTracker, type Move, type Verdict } from '../../vision/motion.ts';
import { percent, regionText } from '../images/measures.ts';
import { framed, withPicture } from '../images/picture.ts';
import { develop, fullSize } from '../images/screenshot.ts';
import type { View } from '../images/view.ts';

const meanings: Record<Verdict, string> = {
  settled: 'nothing moved',
  evolving: 'it changed and then went calm; read the last frame',
  jitter: 'it keeps moving; do not trust a single image',
  unstable: 'it was still changing now and then; watch longer',
};
const timelineLines = 20;
/** Clients give up at the moment when the longest watch would end. */
const answeringSeconds = 0.5;

/** A line for each stretch of time in which about as much moved. Stretches are whole frames at `fps`. */
function timeline(moves: Move[], seconds: number, fps: number): string[] {
  const shares = Array.from({ length: Math.ceil(seconds * fps) }, () => 0);
  for (const { since, at, share } of moves) {
    const last = Math.min(shares.length - 1, Math.floor((at / 1000) * fps));
    for (let frame = Math.min(last, Math.floor((since / 1000) * fps)); frame <= last; frame++)
      shares[frame] = Math.max(shares[frame] ?? 0, share);
  }
  const grade = (share = 0): number => [0, 0.08, 0.3].filter((bound) => share > bound).length;
  const starts = [...shares.keys()].filter(
    (frame) => frame === 0 || grade(shares[frame]) !== grade(shares[frame - 1]),
  );
  const time = (frame: number): number => Number(Math.min(seconds, frame / fps).toFixed(1));
  const lines = starts.map((start, at) => {
    const end = starts[at + 1] ?? shares.length;
    const most = Math.max(...shares.slice(start, end));
    return `${time(start)}-${time(end)} s ${most > 0 ? `${percent(most)} moved` : 'still'}`;
  });
  const left = lines.length - timelineLines;
  return left > 0 ? [`${left} earlier stretches are left out.`, ...lines.slice(left)] : lines;
}

/** Looks for a while, keeping no image but the last, and says how the view moved. */
export async function watch(call: Call, view: View, { seconds = 6, fps = 1 }): Promise<Reply> {
  const tracker = new MotionTracker();
  const times = lookTimes(Math.min(seconds, limits.watchSeconds - answeringSeconds), fps);
  let began: number | undefined;
  const elapsed = (): number => performance.now() - (began ??= performance.now());
  for (const [look, time] of times.entries()) {
    if (look > 0) {
      // A busy machine misses looks rather than running over.
      if (elapsed() > (times[look + 1] ?? Infinity)) continue;
      await pause(time - elapsed(), call.signal);
    }
    const capture = await view.capture();
    const at = elapsed();
    tracker.add(
      await call.host.vision.fingerprint(capture.bitmaps, { size: fullSize(capture), masks: capture.masks }),
      at,
    );
    if (Math.floor(time / 1000) > Math.floor((times[look - 1] ?? 0) / 1000))
      call.progress(`Watched ${Math.floor(time / 1000)} of ${seconds} s`);
  }

  const { verdict, moves, caret, box } = tracker.conclude();
  const { framing, image } = await develop(call, await view.capture());
  const where =
    box && `Motion lies within ${regionText(mapRect(box, boundsOf(framing.area), boundsOf(framing.size)))}.`;
  const lines = [
    `${verdict}: ${meanings[verdict]}${caret ? ' (a blinking caret aside)' : ''}`,
    view.heading,
    ...timeline(moves, seconds, fps),
    where ?? [],
  ];
  return withPicture(observed(lines.flat().join('\n'), { verdict }), () => framed(call, framing, image));
}
