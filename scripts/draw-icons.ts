// Draws everything in assets/. Run it after changing the arrow or a drawing here.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createCanvas, Path2D, type SKRSContext2D as Pen } from '@napi-rs/canvas';
import { arrowPath } from '../main/app/shared/cursor-shape.ts';
import type { Mood } from '../main/app/shared/wording.ts';

const assets = join(import.meta.dirname, '../assets');

/** Draws on a square of `units`, saved at `pixels`. */
function save(name: string, units: number, pixels: number, draw: (pen: Pen) => void): void {
  const canvas = createCanvas(pixels, pixels);
  const pen = canvas.getContext('2d');
  pen.scale(pixels / units, pixels / units);
  pen.lineJoin = pen.lineCap = 'round';
  draw(pen);
  writeFileSync(join(assets, name), canvas.toBuffer('image/png'));
}

function arrow(pen: Pen, tip: number, scale: number, filled: boolean, lineWidth = 1.4): void {
  const path = new Path2D(arrowPath).transform({ a: scale, b: 0, c: 0, d: scale, e: tip, f: tip });
  pen.lineWidth = lineWidth;
  pen.stroke(path);
  if (filled) pen.fill(path);
}

/** An arc around the arrow's tip, open towards the arrow. */
function ripple(pen: Pen, tip: number, radius: number): void {
  pen.beginPath();
  pen.arc(tip, tip, radius, 0.6 * Math.PI, 1.9 * Math.PI);
  pen.stroke();
}

/** A disc in the corner, set off from the arrow, with `mark` cut out of it. */
function badge(pen: Pen, mark: string): void {
  const disc = (radius: number): void => {
    pen.beginPath();
    pen.arc(13, 13, radius, 0, 2 * Math.PI);
    pen.fill();
  };
  arrow(pen, 1.7, 0.6, true);
  pen.globalCompositeOperation = 'destination-out';
  disc(6);
  pen.globalCompositeOperation = 'source-over';
  disc(4.8);
  pen.globalCompositeOperation = 'destination-out';
  pen.stroke(new Path2D(mark));
  pen.fill(new Path2D(mark));
}

const trayIcons: Record<Mood, (pen: Pen) => void> = {
  idle(pen) {
    arrow(pen, 6.3, 0.55, false);
    ripple(pen, 6.3, 4.6);
  },
  working(pen) {
    arrow(pen, 6.3, 0.55, true);
    ripple(pen, 6.3, 4.6);
  },
  recording: (pen) =>
    badge(
      pen,
      'M15.7 13a2.7 2.7 0 0 1-5.4 0 2.7 2.7 0 0 1 5.4 0M10.4 13a2.6 2.6 0 0 0 5.2 0 2.6 2.6 0 0 0-5.2 0',
    ),
  stopped: (pen) => badge(pen, 'M11.7 11.7h2.6v2.6h-2.6Z'),
  'needs-permission': (pen) => badge(pen, 'M13 10.5v2.7M13 15.5v.01'),
};

function appIcon(pen: Pen): void {
  const ink = pen.createLinearGradient(300, 100, 700, 924);
  ink.addColorStop(0, '#7f88ff');
  ink.addColorStop(1, '#4b32d9');
  pen.fillStyle = ink;
  Object.assign(pen, { shadowColor: 'rgba(20, 10, 70, 0.3)', shadowBlur: 24, shadowOffsetY: 12 });
  pen.beginPath();
  pen.roundRect(100, 100, 824, 824, 186);
  pen.fill();
  pen.fillStyle = pen.strokeStyle = 'white';
  pen.shadowColor = 'transparent';
  arrow(pen, 440, 16, true, 44);
  pen.lineWidth = 34;
  for (const [radius, opacity] of [
    [112, 0.7],
    [196, 0.3],
  ] as const) {
    pen.globalAlpha = opacity;
    ripple(pen, 440, radius);
  }
}

mkdirSync(join(assets, 'tray'), { recursive: true });
save('icon.png', 1024, 1024, appIcon);
for (const [mood, draw] of Object.entries(trayIcons)) {
  save(`tray/${mood}Template.png`, 18, 18, draw);
  save(`tray/${mood}Template@2x.png`, 18, 36, draw);
  // Linux shows an icon as it is, on a panel of any colour, so this one brings its own ground.
  save(`tray/${mood}.png`, 24, 48, (pen) => {
    pen.fillStyle = pen.strokeStyle = 'white';
    pen.translate(3, 3);
    draw(pen);
    pen.globalCompositeOperation = 'destination-over';
    pen.fillStyle = mood === 'stopped' || mood === 'recording' ? '#d92d24' : '#5450e6';
    pen.beginPath();
    pen.roundRect(-3, -3, 24, 24, 6);
    pen.fill();
  });
}
