import { arrowPath } from '../../main/app/shared/cursor-shape.ts';
import type { CursorMessage, HostLink } from '../../main/app/shared/messages.ts';

declare const host: HostLink<CursorMessage, never>;

const arrow = document.querySelector('#arrow');
const ring = document.querySelector('#ring');
let swaying: Animation | undefined;

// Every animation here ends by itself, and then the page draws nothing more.
function pulse(): void {
  ring?.animate({ scale: [0.15, 1], opacity: [0.9, 0] }, { duration: 420, easing: 'ease-out' });
  arrow?.animate({ scale: [1, 0.84, 1] }, { duration: 200, easing: 'ease-out' });
}

function sway(duration: number): void {
  swaying?.cancel();
  const rotate = [0, -5, 3.5, -2, 0.8, 0].map((degrees) => `${degrees}deg`);
  swaying = arrow?.animate({ rotate, easing: 'ease-in-out' }, duration);
}

arrow?.setAttribute('d', arrowPath);
host.subscribe((message) => {
  if (message.type === 'pulse') return pulse();
  if (message.type === 'sway') return sway(message.durationMs);
  document.body.classList.toggle('faint', message.faint);
  document.body.classList.toggle('bare', message.bare);
});
