import { z } from 'zod';
import { Failure } from '../base/failure.ts';
import { limits } from '../base/limits.ts';
import { count, quoteCut } from '../base/quote.ts';
import type { Receipt } from '../base/receipt.ts';
import { thumbnail, touchedNow } from '../observe/images/batch-views.ts';
import { changeList } from '../observe/outline/change-list.ts';
import { windowHeading } from '../observe/windows/place.ts';
import type { BatchScope, Call, Image, Reply } from '../session/call.ts';
import { execute } from './execute.ts';
import { app } from './parameters.ts';
import { defineTool, invalid, overLimit, requireTool, type Runner, type Tool } from './tool.ts';

const Step = z.strictObject({
  tool: z.string().max(100),
  args: z.record(z.string(), z.unknown()).optional(),
  label: z.string().max(200).optional(),
});

interface Prepared {
  tool: Tool;
  run: Runner;
  label?: string;
}

const mostImages = 12;
/** Steps share this much of a result, which leaves room for the change list. */
const stepCharacters = 24_000;

export function batchTool(tools: Tool[]): Tool {
  return defineTool({
    name: 'batch',
    description:
      "Run tools in order, stopping at the first failure. Locators resolve as each step runs; wait_for checks. app and window_id are the steps' defaults. A step's label adds a thumbnail.",
    effect: 'act',
    input: {
      steps: z.array(Step).min(1).max(limits.batchSteps, overLimit(limits.batchSteps, 'steps')),
      app: app.optional(),
      window_id: z.int().optional(),
    },
    check({ steps }) {
      if (steps.filter(({ label }) => label).length > mostImages)
        throw invalid(`At most ${mostImages} steps can have a label.`);
    },
    run(call, { steps, ...defaults }) {
      const prepared = steps.map(({ tool: name, args = {}, label }, position): Prepared => {
        try {
          const tool = requireTool(
            call.host,
            tools.find((one) => one.name === name),
            name,
          );
          const inherits = 'window_id' in tool.schema.shape && args.app === undefined;
          return { tool, label, run: tool.prepare(inherits ? { ...defaults, ...args } : args) };
        } catch (error) {
          throw error instanceof Failure
            ? new Failure(error.code, `Step ${position + 1}: ${error.message} No step was run.`)
            : error;
        }
      });
      return runBatch(call, prepared);
    },
  });
}

async function runBatch(call: Call, steps: Prepared[]): Promise<Reply> {
  const batch: BatchScope = { touched: new Map(), cleanups: new Map() };
  const replies: Reply[] = [];
  const images: Image[] = [];
  call.trace.summary = `run ${count(steps.length, 'step')}`;
  try {
    for (const { tool, run, label } of steps) {
      call.progress(`Step ${replies.length + 1} of ${steps.length}: ${tool.name}`);
      const step: Call = { ...call, batch, trace: { sent: false } };
      // Until the step says otherwise, it may have sent something.
      const sentBefore = call.trace.sent;
      call.trace.sent ||= tool.effect === 'act';
      const reply = await execute(step, tool.name, tool.effect, () => run);
      Object.assign(call.trace, {
        sent: sentBefore || step.trace.sent,
        app: step.trace.app ?? call.trace.app,
      });
      replies.push(reply);
      images.push(...(reply.images ?? []));
      if (hasFailed(reply)) break;
      const image = label ? await thumbnail(step) : undefined;
      if (image) reply.text += `\nimage ${images.push(image)} ${quoteCut(label ?? '', 200)}`;
    }
    const snapshots = call.signal.aborted ? [] : await touchedNow(batch);
    const changes = snapshots.flatMap((snapshot) => [
      ...(snapshots.length > 1 ? [windowHeading(snapshot)] : []),
      ...changeList(call.session, snapshot),
    ]);
    for (const snapshot of snapshots) call.session.states.add(snapshot);
    return summarize(call, replies, steps.length, changes, images);
  } finally {
    for (const cleanup of batch.cleanups.values()) void cleanup();
  }
}

function hasFailed({ receipt, unsatisfied }: Reply): boolean {
  return (
    unsatisfied === true ||
    receipt.code !== undefined ||
    (receipt.outcome === 'delivered' && receipt.effect === 'not-applied')
  );
}

function summarize(
  { trace }: Call,
  replies: Reply[],
  planned: number,
  changes: string[],
  images: Image[],
): Reply {
  const steps = replies.map(({ receipt }) => receipt);
  const failure = replies.find(hasFailed)?.receipt;
  const sent = steps.filter(({ outcome }) => outcome === 'delivered' || outcome === 'unknown');
  // "refused" promises that nothing was sent, which holds only if no earlier step sent anything.
  const outcome =
    failure?.outcome === 'unknown'
      ? 'unknown'
      : trace.sent
        ? 'delivered'
        : failure?.code
          ? 'refused'
          : 'observed';
  const effect =
    sent.length === 0
      ? 'not-applied'
      : !failure && sent.every((one) => one.effect === 'applied')
        ? 'applied'
        : 'unknown';
  const receipt: Receipt = {
    outcome,
    effect,
    stage: 'target',
    code: failure?.code,
    verdict: failure?.verdict,
    steps,
  };

  const heading = failure
    ? `stopped at step ${replies.length} of ${planned}`
    : `${planned} of ${planned} steps done`;
  const kept = fitting(images);
  const dropped =
    images.length > kept.length
      ? [`${images.length - kept.length} later images did not fit this result.`]
      : [];
  const text = [`${outcome}: batch, ${heading}`, ...stepLines(replies), ...dropped, ...changes].join('\n');
  return { receipt, text, images: kept, unsatisfied: failure !== undefined };
}

/** Every step's text if there is room. Otherwise the first and the last, where a failure would be. */
function stepLines(replies: Reply[]): string[] {
  const lines = replies.map(({ text }, position) => `${position + 1}. ${text}`);
  const within = (from: string[], room: number): string[] =>
    from.filter((line) => (room -= line.length + 1) >= 0);
  if (within(lines, stepCharacters).length === lines.length) return lines;
  const head = within(lines.slice(0, -1), stepCharacters / 2);
  const tail = within(lines.slice(head.length).reverse(), stepCharacters / 2).reverse();
  const last =
    tail.length > 0
      ? tail
      : lines.slice(-1).map((line) => line.slice(0, line.lastIndexOf('\n', stepCharacters / 2)));
  return [
    ...head,
    `The text of ${lines.length - head.length - tail.length} steps is cut or left out. Read long texts outside a batch.`,
    ...last,
  ];
}

/** A result has the room of one large image. */
function fitting(images: Image[]): Image[] {
  let room: number = limits.imageBytes;
  return images.filter(({ data }) => (room -= data.length) >= 0);
}
