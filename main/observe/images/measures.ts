import type { Rect } from '../../base/geometry.ts';

/** As the `region` argument takes it. */
export function regionText({ x, y, width, height }: Rect): string {
  return `[${[x, y, width, height].map(Math.round).join(', ')}]`;
}

export function percent(share: number): string {
  return share < 0.01 ? 'under 1%' : `${Math.round(share * 100)}%`;
}
