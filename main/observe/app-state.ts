import { Failure } from '../base/failure.ts';
import { observed, type Call, type Reply } from '../session/call.ts';
import type { Place } from '../session/desk.ts';
import type { Snapshot, StoredState } from '../session/states.ts';
import { pictureOrReason, withPicture } from './images/picture.ts';
import { baselineOf, changeList } from './outline/change-list.ts';
import { listing, stateHeading, type ListingOptions } from './outline/listing.ts';
import { noteRead } from './outline/views-at-rest.ts';
import { elementByIndex } from './tree/element.ts';
import { readSnapshot, readTree } from './tree/snapshot.ts';
import { readEverything } from './tree/text.ts';
import { requireApp } from './windows/app-access.ts';
import { requireShown } from './windows/availability.ts';
import { findPlace, type Address } from './windows/find-place.ts';

export interface StateRequest extends ListingOptions {
  address: Address;
  changes?: boolean;
  screenshot: boolean;
  allowRecovery?: boolean;
}

export async function appState(call: Call, request: StateRequest): Promise<Reply> {
  const { session } = call;
  const { address, query } = request;
  if (address.state_id !== undefined) return storedState(call, session.states.get(address.state_id), request);

  const place = await requireShown(call, await findPlace(call, address), request.allowRecovery);
  const subtree = address.element_index;
  const [snapshot, picture] = await Promise.all([
    subtree === undefined
      ? (query === undefined ? readSnapshot : readEverything)(place)
      : readSubtree(call, place, Number(subtree)),
    request.screenshot ? pictureOrReason(call, place) : undefined,
  ]);
  const state = session.states.add(snapshot, query);
  const whole = subtree === undefined && query === undefined;
  const text =
    request.changes && whole && baselineOf(session, place)
      ? changesText(call, state)
      : await listing(session, state, { ...request, detailed: subtree !== undefined });
  if (whole) noteRead(session, snapshot);
  return withPicture(observed(text, { state_id: state.id }), picture);
}

function changesText({ session }: Call, state: StoredState): string {
  const lines = changeList(session, state.snapshot);
  return [stateHeading(state), ...(lines.length > 0 ? lines : ['Nothing changed.'])].join('\n');
}

async function storedState(call: Call, state: StoredState, request: StateRequest): Promise<Reply> {
  const { desk, app, window } = state.snapshot;
  Object.assign(call.trace, { app: app.name, windowId: window.id });
  await requireApp(call, desk, app);
  return observed(await listing(call.session, state, request), { state_id: state.id });
}

/** One element and everything below it, in view or not. */
async function readSubtree(call: Call, place: Place, index: number): Promise<Snapshot> {
  const { window, node } = await elementByIndex(call, place, index);
  const tree = await readTree(place, window, 'all', node.handle);
  if (!tree.root) throw new Failure('stale_element', `[${index}] is gone. Read the window again.`);
  return {
    desk: place.desk,
    app: place.app,
    window: place.window,
    parts: [{ ...tree, window }],
    partial: true,
  };
}
