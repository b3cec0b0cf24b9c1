import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll } from 'vitest';

/** Gives every page `tell(facts)`, by which it reports to the server in order. */
const preamble = `<!doctype html><meta charset="utf-8"><script>
  let told = Promise.resolve();
  const tell = (facts) => void (told = told.then(() => fetch('/told', { method: 'POST', body: JSON.stringify(facts) })));
</script>`;

/** A web server on loopback. What its pages tell it is a witness that bypasses the driver. */
class TestSite {
  /** Everything that pages have told, later facts over earlier ones. */
  told: Record<string, any> = {};
  readonly #routes = new Map<string, string | ((response: ServerResponse) => void)>();
  readonly #server = createServer((request, response) => {
    if (request.url === '/told') {
      void text(request).then((body) => {
        Object.assign(this.told, JSON.parse(body));
        response.end();
      });
      return;
    }
    const route = this.#routes.get(request.url!.split('?')[0]!) ?? 'Not found';
    if (typeof route === 'function') route(response);
    else response.setHeader('content-type', 'text/html').end(preamble + route);
  });

  async start() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
  }

  /** Serves it at a new URL. To a browser, `localhost` is another site than `127.0.0.1`. */
  serve(page: string | ((response: ServerResponse) => void), host: '127.0.0.1' | 'localhost' = '127.0.0.1') {
    const path = `/page-${this.#routes.size + 1}`;
    this.#routes.set(path, page);
    return `http://${host}:${(this.#server.address() as AddressInfo).port}${path}`;
  }

  close() {
    this.#server.close().closeAllConnections();
  }
}

export function useSite() {
  const site = new TestSite();
  beforeAll(() => site.start());
  afterAll(() => site.close());
  return site;
}
