import { Failure } from '../../base/failure.ts';
import { quoteCut } from '../../base/quote.ts';

const web = /^(https?:|data:|about:(blank|srcdoc)|blob:(https?:|null)|chrome-error:|$)/;
/** Settings, saved passwords, extensions and developer tools, in the browsers that are built on Chromium. */
const browsersOwn =
  /^(blob:|filesystem:)?(about|arc|brave|chrome[\w-]*|devtools|edge|extension|opera|view-source|vivaldi):/;

/** An app that was attached to may show its own files and schemes, as Electron apps do. */
export function isReadable(url: string, { attached }: { attached: boolean }): boolean {
  return web.test(url) || (attached && !browsersOwn.test(url));
}

export function notReadable(): Failure {
  return new Failure(
    'access_denied',
    "This tab shows a local file or one of the browser's own pages, which are off limits. Navigate to a web page.",
  );
}

/** The URL to navigate to. A bare host gets the scheme that an address bar would give it. */
export function webAddress(input: string): string {
  const text = input.trim();
  const isLocal = /^(localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?([/?#]|$)/i.test(text);
  const isHost = /^[\p{L}\d-]+(\.[\p{L}\d-]+)+(:\d+)?([/?#]|$)/u.test(text);
  const whole = isLocal ? `http://${text}` : isHost ? `https://${text}` : text;
  if (!URL.canParse(whole))
    throw new Failure(
      'invalid_arguments',
      `${quoteCut(input, 200)} is not a URL. Give one such as https://example.com.`,
    );
  const url = new URL(whole);
  if (/^(https?:|data:|about:blank$)/.test(url.href)) return url.href;
  throw new Failure(
    'access_denied',
    `The browser opens http, https and data URLs, not ${url.protocol} ones. Serve a local page over http://localhost.`,
  );
}
