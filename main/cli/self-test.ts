import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { messageOf } from '../base/failure.ts';
import { receiptKey } from '../base/receipt.ts';
import { Witness, type PageReport } from '../base/self-test.ts';
import { version } from '../base/version.ts';
import type { Check } from '../desktop/port.ts';
import { controlMethods } from '../mcp/control.ts';
import type { Requester } from '../mcp/requester.ts';
import { Result, textOf } from './tool-result.ts';

interface Step {
  name: string;
  tool: string;
  args: object;
  /** What the table says if the result passes this check, and the page bears it out. */
  proves: string;
  answered?(result: Result, earlier: Result[]): boolean;
  arrived?(page: PageReport, before: PageReport): boolean;
}

const button = "getByRole('button', { name: 'Press' })";
const typed = 'Grüße, 世界 👋';
const pressed = (page: PageReport, before: PageReport): boolean => page.presses === before.presses + 1;
const imageOf = (result: Result): string | undefined => result._meta[receiptKey].sha256;

const steps: Step[] = [
  {
    name: 'Read',
    tool: 'wait_for',
    args: { locator: button, timeout_ms: 15_000 },
    proves: 'The button is in the tree',
  },
  {
    name: 'Capture',
    tool: 'get_app_state',
    args: {},
    proves: 'An image came back',
    answered: (result) => imageOf(result) !== undefined,
  },
  { name: 'Click', tool: 'click', args: { locator: button }, proves: 'One press arrived', arrived: pressed },
  {
    name: 'Click by events',
    tool: 'click',
    args: { locator: button, click_method: 'app_post' },
    proves: 'One press arrived',
    arrived: pressed,
  },
  {
    name: 'Type',
    tool: 'type_text',
    args: { locator: "getByRole('textbox')", text: typed },
    proves: 'The text arrived exactly',
    arrived: ({ text }) => text === typed,
  },
  {
    name: 'Scroll',
    tool: 'scroll',
    args: { locator: "getByRole('list')", direction: 'down' },
    proves: 'The list moved',
    arrived: ({ scrolled }) => scrolled,
  },
  {
    name: 'Capture again',
    tool: 'get_app_state',
    args: {},
    proves: 'The image has changed',
    answered: (result, earlier) => ![undefined, ...earlier.map(imageOf)].includes(imageOf(result)),
  },
];

const patience = { looks: 60, betweenMs: 50 };

async function witness(host: Requester, until: (page: PageReport) => boolean = () => true): Promise<Witness> {
  for (let looks = 1; ; looks++) {
    const seen = Witness.parse(await host.request(controlMethods.selfTestWitness));
    if (until(seen.page) || looks === patience.looks) return seen;
    await sleep(patience.betweenMs);
  }
}

function complaintIn(result: Result): string {
  const lines = textOf(result).split('\n');
  return lines.find((line) => line.startsWith('No image')) ?? lines[0] ?? '';
}

function stayedPut(name: string, movedAt: string | undefined): Check {
  if (movedAt === undefined) return { name, status: 'ok', detail: 'It stayed put throughout.' };
  const detail = `It had moved after "${movedAt}". If that was you, run the test again with your hands off.`;
  return { name, status: 'failed', detail };
}

async function drive(host: Requester, pid: number): Promise<Check[]> {
  const checks: Check[] = [];
  const results: Result[] = [];
  let seen = await witness(host);
  const sightings = [{ name: 'Window', ...seen }];
  for (const step of steps) {
    const { name, tool, args, proves } = step;
    const began = performance.now();
    const call = { name: tool, arguments: { app: String(pid), ...args } };
    const result = Result.parse(await host.request('tools/call', call));
    const how = [result._meta[receiptKey].route, `${Math.round(performance.now() - began)} ms`];
    const before = seen.page;
    const arrived = (page: PageReport): boolean => step.arrived?.(page, before) ?? true;
    seen = await witness(host, result.isError ? undefined : arrived);
    sightings.push({ name, ...seen });

    if (!result.isError && arrived(seen.page) && (step.answered?.(result, results) ?? true))
      checks.push({ name, status: 'ok', detail: `${proves} (${how.filter(Boolean).join(', ')}).` });
    else checks.push({ name, status: 'failed', detail: `Expected: ${proves}. Got: ${complaintIn(result)}` });
    results.push(result);
  }
  return [
    ...checks,
    stayedPut('Your focus', sightings.find(({ focusKept }) => !focusKept)?.name),
    stayedPut('Your pointer', sightings.find(({ pointerKept }) => !pointerKept)?.name),
  ];
}

/** Has the host open a window, and drives it over the socket as any client would. */
export async function selfTest(host: Requester): Promise<Check[]> {
  const system = `Offhand ${version}, ${os.type()} ${os.release()}, ${os.arch()}`;
  const checks: Check[] = [{ name: 'System', status: 'ok', detail: system }];
  try {
    const { pid } = z.object({ pid: z.number() }).parse(await host.request(controlMethods.selfTest));
    checks.push({ name: 'Window', status: 'ok', detail: 'The test opened one of its own.' });
    return [...checks, ...(await drive(host, pid))];
  } catch (error) {
    return [...checks, { name: 'Self-test', status: 'failed', detail: messageOf(error) }];
  } finally {
    host.close();
  }
}
