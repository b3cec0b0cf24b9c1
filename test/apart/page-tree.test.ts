import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchChromium } from '../../main/desktop/page/launch.ts';
import { PageDesktop } from '../../main/desktop/page/page-desktop.ts';
import { flatten } from '../support/nodes.ts';
import { useSite } from '../support/site.ts';

const site = useSite();
let desktop: PageDesktop;
const unused = () => Promise.reject(new Error('No pixels are needed here.'));

beforeAll(async () => {
  desktop = await PageDesktop.open(await launchChromium({ env: process.env }), {
    decode: unused,
    recognizeText: unused,
  });
});
afterAll(() => desktop.close());

async function read(html: string, scope: 'visible' | 'all' = 'visible') {
  const [tab] = desktop.tabs.all;
  await tab!.page.goto(site.serve(html));
  return flatten((await tab!.readTree({ scope, maxNodes: 150_000 })).root);
}

const names = async (html: string) => (await read(html)).map(({ name }) => name).filter(Boolean);

test("controls have the roles and names that Chromium's own accessibility tree gives them", async () => {
  const nodes = await read(`
    <h2>Order <em>now</em></h2>
    <label for="a">First <b>name</b></label><input id="a">
    <label>Notes <textarea>draft</textarea></label>
    <span id="b" hidden>Billing</span><span id="c">city</span><input aria-labelledby="b c">
    <input placeholder="Zip"> <input title="Country"> <input type="search" aria-label="Find">
    <label><input type="checkbox"> Gift wrap</label> <label><input type="radio"> Express</label>
    <label>Size <select><option>S</option></select></label> <label>Count <input type="number"></label>
    <input type="submit"> <input type="button" value="Check"> <input type="image" alt="Go">
    <button><img alt="Trash" src="data:,"> all</button> <button aria-label="Close">×</button>
    <button><svg width="9" height="9"><title>Menu</title></svg></button>
    <button>Buy<span aria-hidden="true">!</span><span hidden>never</span></button>
    <a href="/x"><div>Two</div><div>lines</div></a> <a>no link</a>
    <div role="switch" aria-checked="true" tabindex="0">Dark</div> <div role="tab">Details</div>
    <fieldset><legend>Payment</legend></fieldset> <nav aria-label="Pages">.</nav>
    <div id="host">slotted</div>
    <script>host.attachShadow({ mode: 'open' }).innerHTML = '<button>Shadow <slot></slot></button>'</script>`);
  const compared =
    /^(heading|textbox|searchbox|checkbox|radio|combobox|spinbutton|button|link|switch|tab|group|navigation)$/;
  const { nodes: chromiums } = await desktop.tabs.all[0]!.session.send('Accessibility.getFullAXTree');
  const expected = chromiums
    .filter(({ role, ignored }) => !ignored && compared.test(role?.value))
    .map(({ role, name }) => `${role?.value} ${name?.value.trim()}`);
  expect(expected.length).toBeGreaterThan(20);
  expect(
    nodes
      .filter(({ role }) => compared.test(role))
      .map(({ role, name }) => `${role} ${name}`)
      .sort(),
  ).toEqual(expected.sort());
});

test('text that only markup divides is one run, and what is not displayed is left out', async () => {
  expect(
    await names(`<p>Total: <b>4</b>2 items <a href="/x">more</a> here<br>Next line</p><p hidden>a</p>
      <p style="visibility: hidden">b</p><details><summary>More</summary>c</details>`),
  ).toEqual(['Total: 42 items ', 'more', ' here ', 'Next line', 'More']);
});

test('what is in view is found, wherever the page has put it', async () => {
  expect(
    await names(`<style>html, body, main { height: 100% }</style>
      <main><p>Top</p><p style="margin-top: 3000px">Scrolled to</p></main>
      <footer style="margin-top: 6000px"><div><button style="position: fixed; top: 0">Pinned</button></div>Bottom</footer>
      <script>scrollTo(0, 2800)</script>`),
  ).toEqual(['Scrolled to', 'Pinned']);
});

test('a page of 5,000 rows gives those in view, and all of them on request', async () => {
  const html = `<table>${Array.from({ length: 5_000 }, (_, at) => `<tr><td>Row ${at}<td><button>Edit</button>`).join('')}</table>`;
  const rows = async (scope?: 'all') => (await read(html, scope)).filter(({ role }) => role === 'row').length;
  expect(await rows()).toBeLessThan(50);
  expect(await rows('all')).toBe(5_000);
});

test('a password stays unread after the page has revealed it, and inside other names', async () => {
  await read(`<input id="field" type="password" value="hunter2" aria-label="Secret">
    <button aria-labelledby="field"></button><a href="/x">In <input type="password" value="hunter2"></a>`);
  const [tab] = desktop.tabs.all;
  await tab!.page.evaluate("field.type = 'text'");
  expect(JSON.stringify(await tab!.readTree({ scope: 'all', maxNodes: 100 }))).not.toContain('hunter2');
});
