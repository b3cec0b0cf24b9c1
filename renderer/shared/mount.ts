import { createRoot, type Root } from 'react-dom/client';
import './theme.css';

export function createPageRoot(): Root {
  // On macOS the window's own translucent material shows through.
  document.documentElement.classList.toggle('mac', navigator.userAgent.includes('Macintosh'));
  return createRoot(document.getElementById('root') ?? document.body);
}
