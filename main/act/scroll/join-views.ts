/** Joins two overlapping runs of lines without repeating the overlap. */
function joinOverlap(earlier: string[], later: string[]): string[] {
  for (let length = Math.min(earlier.length, later.length); length > 0; length--) {
    const start = earlier.length - length;
    if (later.slice(0, length).every((line, position) => line === earlier[start + position])) {
      return [...earlier, ...later.slice(length)];
    }
  }
  return [...earlier, ...later];
}

/** Successive views as one text. Lines that stay at the top or the bottom of every view stand once. */
export function joinViews(views: string[][]): string[] {
  const [first = []] = views;
  const stuck = (at: (view: string[], depth: number) => string | undefined): number =>
    Math.max(
      0,
      first.findIndex((_, depth) => views.some((view) => at(view, depth) !== at(first, depth))),
    );
  const head = views.length > 2 ? stuck((view, depth) => view[depth]) : 0;
  const foot = views.length > 2 ? stuck((view, depth) => view.at(-1 - depth)) : 0;
  const moving = views.map((view) => view.slice(head, view.length - foot)).reduce(joinOverlap, []);
  return [...first.slice(0, head), ...moving, ...first.slice(first.length - foot)];
}
