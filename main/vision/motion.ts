import { isDeepStrictEqual } from 'node:util';
import { union, type Rect } from '../base/geometry.ts';
import { compare, type Change, type Fingerprint } from './fingerprint.ts';

export type Verdict = 'settled' | 'evolving' | 'jitter' | 'unstable';

export interface Move extends Change {
  /** The looks between which it happened, in milliseconds from the start. */
  since: number;
  at: number;
}

export interface Motion {
  verdict: Verdict;
  /** Without a caret's blinking. */
  moves: Move[];
  caret: boolean;
  /** Around all the moves. */
  box: Rect | undefined;
}

interface Step extends Move {
  from: number;
  to: number;
}

const longestGapMs = 250;
const goldenRatio = (Math.sqrt(5) - 1) / 2;

/**
 * When to look, in milliseconds. A spinner that turns once a second stands still for whoever looks once a
 * second, so there are always several looks a second, and they keep to no beat.
 */
export function lookTimes(seconds: number, fps: number): number[] {
  const count = Math.ceil((seconds * 1000) / Math.min(longestGapMs, 1000 / fps));
  const gap = (seconds * 1000) / count;
  const offBeat = (look: number): number => (look === count ? 0 : ((look * look * goldenRatio) % 1) * 0.6);
  return Array.from({ length: count + 1 }, (_, look) => (look - offBeat(look)) * gap);
}

/** A bar may fade in and out. A block must go back to exactly what was there, which a spinner of letters does not. */
function isBlink(step: Step, place: number, steps: Step[]): boolean {
  const { width, height } = step.box;
  if (height < 8 || height > 80 || width > height * 0.7) return false;
  const neighbours = [steps[place - 1], steps[place + 1]].filter((other) => other !== undefined);
  if (width > 4) return neighbours.some((other) => other.from === step.to && other.to === step.from);
  // The edge of a progress bar is as thin, but never in the same place twice.
  const bars = steps.filter(({ box }) => box.width <= 4);
  return bars.length === 1 || bars.some((other) => other !== step && isDeepStrictEqual(other.box, step.box));
}

function judge(times: number[], duration: number): Verdict {
  const last = times.at(-1);
  if (last === undefined) return 'settled';
  const pauses = times.map((time, place) => time - (times[place - 1] ?? time));
  // Calm must outlast the pauses that came before it, or it may be just another.
  const calm = Math.min(2000, Math.max(500, 1.5 * Math.max(...pauses)));
  if (duration - last >= calm) return 'evolving';
  const activeSeconds = new Set(times.map((time) => Math.floor(time / 1000))).size;
  return times.length >= 3 && activeSeconds >= (duration / 1000) * 0.6 ? 'jitter' : 'unstable';
}

/** Follows a series of frames while keeping only the latest one's fingerprint. */
export class MotionTracker {
  readonly #steps: Step[] = [];
  #latest: Fingerprint | undefined;
  #duration = 0;

  add(frame: Fingerprint, at: number): void {
    const before = this.#latest ?? frame;
    const change = compare(before, frame);
    if (change)
      this.#steps.push({ ...change, since: this.#duration, at, from: before.digest, to: frame.digest });
    this.#latest = frame;
    this.#duration = at;
  }

  conclude(): Motion {
    const moves = this.#steps.filter((step, place, steps) => !isBlink(step, place, steps));
    const times = moves.map(({ at }) => at);
    return {
      verdict: judge(times, this.#duration),
      moves,
      caret: moves.length < this.#steps.length,
      box: moves.length > 0 ? moves.map(({ box }) => box).reduce(union) : undefined,
    };
  }
}
