import { Failure } from '../../base/failure.ts';
import { areaOf, inflate, type Rect } from '../../base/geometry.ts';
import { spotAt, wholeFraming } from '../../observe/images/points.ts';
import { recognizedText, sightByIndex } from '../../observe/images/sights.ts';
import {
  elementAt,
  elementByIndex,
  elementByLocator,
  inspect,
  viewOf,
  type Element,
} from '../../observe/tree/element.ts';
import { readTree } from '../../observe/tree/snapshot.ts';
import { linesOf, ownText, refusePassword, selectedText, textPage } from '../../observe/tree/text.ts';
import { requireShown } from '../../observe/windows/availability.ts';
import { findPlace, type Address } from '../../observe/windows/find-place.ts';
import { observed, type Call, type Reply } from '../../session/call.ts';
import type { Place } from '../../session/desk.ts';
import { keyWindowOf } from '../focus/key-window.ts';
import { hasTarget, type TargetArgs } from '../pipeline/target.ts';
import { readByScrolling } from './leafing.ts';
import { mainScroller } from './scroll.ts';

export interface ReadArgs extends Address, TargetArgs {
  selection?: boolean;
  ocr?: boolean;
  offset?: number;
}

/** It is here, and not in `observe/`, because a virtualized list gives up its text only by scrolling. */
export async function readText(call: Call, args: ReadArgs): Promise<Reply> {
  const place = await requireShown(call, await findPlace(call, args), false);
  const sight = args.element_index && (await sightByIndex(call, place, Number(args.element_index)));
  if (args.ocr || sight) return readPixels(call, place, args, sight ? inflate(sight.box, 2) : undefined);
  const target = hasTarget(args) ? await targetElement(call, place, args) : undefined;
  const { text, note } = args.selection
    ? await readSelection(place, target)
    : await readWhole(call, place, target);
  return observed([textPage(text, args.offset), note].filter(Boolean).join('\n'));
}

async function readPixels(call: Call, place: Place, args: ReadArgs, seen?: Rect): Promise<Reply> {
  const target = !seen && hasTarget(args) ? await targetElement(call, place, args) : undefined;
  if (target) refusePassword(target.node);
  const area = seen ?? (target ? viewOf(place, target)?.area : wholeFraming(place).area);
  if (!area) throw new Failure('out_of_view', 'The element is out of view. Scroll to it, or leave out ocr.');
  const text = await recognizedText(call, place, area);
  const note = text ? 'Recognized from the pixels in view, so it may be misread.' : 'No text was recognized.';
  return observed(`${textPage(text, args.offset)}\n${note}`);
}

async function targetElement(call: Call, place: Place, args: TargetArgs): Promise<Element> {
  if (args.locator !== undefined) return elementByLocator(call, place, args.locator);
  if (args.element_index !== undefined) return elementByIndex(call, place, Number(args.element_index));
  const element = await elementAt(place, spotAt(call, place, args));
  if (element) return element;
  throw new Failure(
    'element_not_found',
    'No accessible element lies at that point. Pass ocr to read its pixels.',
  );
}

async function readSelection(
  place: Place,
  target: Element | undefined,
): Promise<{ text: string; note?: string }> {
  if (target) refusePassword(target.node);
  const root = target && (await readTree(place, target.window, 'visible', target.node.handle)).root;
  const text = await selectedText(place, target && { window: target.window, root: root ?? target.node });
  return { text, note: text ? undefined : 'No text is selected.' };
}

/** What is meant without a target: not the toolbars around a page, nor a small frame or box that scrolls in it. */
async function mainContent({ session }: Call, place: Place): Promise<Element | undefined> {
  const scroller = await mainScroller(session, place, 'y');
  const page = scroller?.ancestors.findLast(({ role }) => role === 'document');
  const isSmall = scroller && page && areaOf(scroller.node.frame) < areaOf(page.frame) / 2;
  return isSmall ? inspect(place, scroller.window, page.handle) : scroller;
}

async function readWhole(
  call: Call,
  place: Place,
  target: Element | undefined,
): Promise<{ text: string; note?: string }> {
  const window = target?.window ?? keyWindowOf(call.session, place);
  const subject = target ?? (await mainContent(call, place));
  const own = subject && (await ownText(place, window, subject.node));
  if (own !== undefined && own !== '') return { text: own };

  const { root, problem, truncated } = await readTree(place, window, 'all', subject?.node.handle);
  if (!root)
    throw new Failure('unsupported', `${problem ?? 'The window has no tree.'} Pass ocr to read its pixels.`);
  const lines = await linesOf(place, window, root);
  const leafed =
    subject && own === undefined ? await readByScrolling(call, place, subject, lines) : undefined;
  const cut = leafed ? leafed.cut : truncated;
  const text = own ?? (leafed?.lines ?? lines.map((line) => line.text)).join('\n');
  return { text, note: cut ? 'The read was cut short, so there may be more.' : undefined };
}
