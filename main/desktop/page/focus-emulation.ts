// Under focus emulation a page takes itself to be visible and focused, wherever its tab is. It then draws and
// takes input, but it also plays, marks messages as read and stays silent about new ones.
import type { CDPSession, ConnectOverCDPTransport as Transport } from 'playwright-core';
import type { Unsubscribe } from '../../base/emitter.ts';
import { valueAt } from '../../base/records.ts';

const method = 'Emulation.setFocusEmulationEnabled';

/** Bridges the gaps between one call's requests, in which the page must not see the focus come and go. */
const lingerMs = 1_000;

/** Keeps one tab under emulation for as long as anything holds it. */
export class FocusEmulation {
  readonly #session: CDPSession;
  #holds: number;
  #isOn = false;
  #linger?: NodeJS.Timeout;

  /** A tab that no person shares stays under it. */
  constructor(session: CDPSession, { isShared }: { isShared: boolean }) {
    this.#session = session;
    this.#holds = isShared ? 0 : 1;
  }

  hold(): Unsubscribe {
    let isHeld = true;
    this.#holds++;
    clearTimeout(this.#linger);
    this.#set(true);
    return () => {
      if (!isHeld) return;
      isHeld = false;
      if (--this.#holds === 0) this.#linger = setTimeout(() => this.#set(false), lingerMs).unref();
    };
  }

  #set(enabled: boolean): void {
    if (enabled === this.#isOn) return;
    this.#isOn = enabled;
    this.#session.send(method, { enabled }).catch(() => undefined);
  }
}

/**
 * Playwright turns emulation on in every tab for good, and only its own session can turn that off. So its request
 * is repeated with `false` once it is answered. It is not dropped, since it makes a restored tab load, and
 * Playwright waits for every tab.
 */
export function withoutStandingEmulation(browser: Transport): Transport {
  /** Playwright asks right after it has begun to follow a tab's frames, which our own sessions never do. */
  let following: unknown;
  const reversals = new Map<unknown, object>();
  const transport: Transport = {
    send(request) {
      const [name, session] = [valueAt(request, 'method'), valueAt(request, 'sessionId')];
      if (name === 'Target.setAutoAttach') following = session;
      if (name === method && session === following)
        reversals.set(valueAt(request, 'id'), { ...request, params: { enabled: false } });
      browser.send(request);
    },
    close: () => browser.close(),
  };
  browser.onmessage = (message) => {
    const id = valueAt(message, 'id');
    const reversal = reversals.get(id);
    reversals.delete(id);
    if (reversal) browser.send(reversal);
    else transport.onmessage?.(message);
  };
  browser.onclose = () => transport.onclose?.();
  return transport;
}
