import { afterAll } from 'vitest';
import { recognizeText } from '../../main/desktop/linux/tesseract.ts';
import { launchChromium } from '../../main/desktop/page/launch.ts';
import { PageDesktop } from '../../main/desktop/page/page-desktop.ts';
import { Vision } from '../../main/vision/vision.ts';
import { useDesktop } from '../support/desktop.ts';
import { useSite } from '../support/site.ts';
import { describeDesktopContract } from './desktop-contract.ts';

const desktop = useDesktop();
const site = useSite();
const vision = new Vision();
const pixels = { decode: vision.decode.bind(vision), recognizeText };
afterAll(() => vision.close());

const title = 'Known page';
const controls = `<style>body > * { display: block }</style>
  <button onclick="event.isTrusted && tell({ presses: ++presses })">Save</button>
  <button onclick="this.remove()">Vanish</button>
  <label><input type="checkbox" onchange="tell({ checked })"> Subscribe</label>
  <label>Name <input oninput="tell({ text: value })"></label>
  <label>Secret <input type="password" value="hunter2"></label>
  <label>Volume <input type="range" value="20" onchange="tell({ number: +value })"></label>
  <ul style="height: 150px; overflow: auto">${Array.from({ length: 500 }, (_, at) => `<li>Row ${at + 1}`).join('')}</ul>
  <button>Done</button>
  <script style="display: none">let presses = 0; tell({ presses });</script>`;

const pages = {
  'a page': () => site.serve(`<title>${title}</title>${controls}`),
  "another site's iframe": () =>
    site.serve(`<title>${title}</title><h1>Around</h1>
      <iframe src="${site.serve(controls, 'localhost')}" width="500" height="420" style="margin-left: 90px; padding: 7px"></iframe>`),
};

for (const [kind, serve] of Object.entries(pages)) {
  describeDesktopContract(`page (${kind})`, async () => {
    site.told = {};
    await desktop.cover();
    const pageDesktop = await PageDesktop.open(await launchChromium({ env: desktop.env }), pixels);
    await pageDesktop.tabs.all[0]!.page.goto(serve());
    return {
      desktop: pageDesktop,
      title,
      witness: async () => ({ presses: 0, ...site.told }),
      expectUndisturbed: () => desktop.expectUndisturbed(),
      closeWindow: () => pageDesktop.tabs.all[0]!.page.close(),
    };
  });
}
