import { app, screen, systemPreferences } from 'electron';
import type { Point, Rect } from '../base/geometry.ts';
import type { CursorSurface, Flourish } from '../cursor/surface.ts';
import { canBlend } from './compositor.ts';
import { floatingPage, type Page } from './page.ts';
import { arrow, cursorWindowSize } from './shared/cursor-shape.ts';
import type { CursorMessage } from './shared/messages.ts';

const middle = cursorWindowSize / 2;
/** On Linux, Electron 41 paints a title strip and a border even on a frameless window. */
const withinFrame = { x: 2, y: 30, width: cursorWindowSize - 4, height: cursorWindowSize - 32 };

/** The one small window that draws the cursor. It remembers what to show, so a new page can take over. */
export class CursorWindow implements CursorSurface {
  #waking?: Promise<void>;
  /** Set while a page is loaded. */
  #page?: Page<CursorMessage>;
  #tip?: Point;
  #look = { faint: false, bare: false };

  wake(): Promise<void> {
    return (this.#waking ??= this.#open());
  }

  prefersReducedMotion(): boolean {
    return app.isReady() && systemPreferences.getAnimationSettings().prefersReducedMotion;
  }

  place(tip: Point): void {
    this.#tip = tip;
    const window = this.#page?.window;
    if (!window) return;
    const { x, y } = process.platform === 'darwin' ? tip : screen.screenToDipPoint(tip);
    window.setPosition(Math.round(x) - middle, Math.round(y) - middle);
    if (window.isVisible()) return;
    window.showInactive();
    // X11 forgets this whenever the window is shown anew.
    window.setIgnoreMouseEvents(true);
  }

  setFaint(faint: boolean): void {
    this.#look.faint = faint;
    this.#page?.send({ type: 'look', ...this.#look });
  }

  play(flourish: Flourish): void {
    this.#page?.send(flourish);
  }

  hide(): void {
    this.#tip = undefined;
    this.#page?.window.hide();
  }

  async #open(): Promise<void> {
    await app.whenReady();
    this.#look.bare = !(await canBlend(process.env).catch(() => false));
    const page = floatingPage<CursorMessage>('cursor', {
      title: 'Offhand Cursor',
      width: cursorWindowSize,
      height: cursorWindowSize,
      transparent: true,
      hasShadow: false,
      roundedCorners: false,
      enableLargerThanScreen: true,
    });
    page.window.webContents.setBackgroundThrottling(false);
    page.window.setIgnoreMouseEvents(true);
    page.window.setContentProtection(true);
    if (process.platform === 'linux') page.window.setShape(this.#look.bare ? arrowRows() : [withinFrame]);
    page.window.once('closed', () => this.#replace());
    await page.loaded;
    if (!page.isOpen) return;
    this.#page = page;
    this.setFaint(this.#look.faint);
    if (this.#tip) this.place(this.#tip);
  }

  /** A page that never loaded waits for the next action, so that a crash at the start cannot loop. */
  #replace(): void {
    const wasShowing = this.#page && this.#tip;
    this.#page = this.#waking = undefined;
    if (wasShowing) void this.wake();
  }
}

/** The arrow with its outline, row by row. Without a compositor, the rest of the window would be black. */
function arrowRows(): Rect[] {
  const outline = 2;
  const edges = arrow.map((from, index) => ({ from, to: arrow[(index + 1) % arrow.length] ?? from }));
  const height = Math.max(...arrow.map(({ y }) => y));
  return Array.from({ length: height }, (_, row) => {
    const y = row + 0.5;
    const crossings = edges
      .filter(({ from, to }) => from.y <= y !== to.y <= y)
      .map(({ from, to }) => from.x + ((y - from.y) * (to.x - from.x)) / (to.y - from.y));
    const [left, right] = [Math.round(Math.min(...crossings)), Math.round(Math.max(...crossings))];
    return {
      x: middle + left - outline,
      y: middle + row - 1,
      width: right - left + 2 * outline,
      height: 3,
    };
  });
}
