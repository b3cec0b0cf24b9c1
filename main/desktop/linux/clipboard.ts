import x11, { type Property, type SelectionRequest } from 'x11';
import { Failure } from '../../base/failure.ts';
import { limits } from '../../base/limits.ts';
import type { Clipboard } from '../port.ts';
import type { Connection } from './x11/connection.ts';
import { numbersIn, readProperty, selectionOwner, textIn } from './x11/properties.ts';

const textTargets = ['UTF8_STRING', 'text/plain;charset=utf-8'];
const pngTarget = 'image/png';
const passwordHint = 'x-kde-passwordManagerHint';
const transfer = '_OFFHAND_TRANSFER';
/** More than this goes in pieces, as one request holds at most 256 KiB. */
const pieceBytes = 200_000;
const propertyState = { written: 0, deleted: 1 };

function silentOwner(): never {
  throw new Failure('app_not_responding', 'The app that holds the clipboard does not answer. Copy again.');
}

/** The CLIPBOARD selection. X keeps no copy: the owner hands the content to each app that asks. */
export class Selection {
  readonly #x: Connection;
  #offers = new Map<number, Buffer>();

  constructor(x: Connection) {
    this.#x = x;
    x.events.subscribe((event) => {
      // An app that goes away while it pastes needs no answer.
      if (event.name === 'SelectionRequest') this.#answer(event).catch(() => {});
    });
  }

  async read(): Promise<Clipboard> {
    if (!(await selectionOwner(this.#x, 'CLIPBOARD'))) return {};
    const list = await this.#fetch('TARGETS');
    const atoms = list ? numbersIn(list).filter(Boolean) : [];
    const targets = await Promise.all(atoms.map((atom) => this.#x.atomName(atom)));
    if (targets.includes(passwordHint)) return { concealed: true };
    const textTarget = [...textTargets, 'STRING'].find((target) => targets.includes(target));
    const text = textTarget ? await this.#fetch(textTarget) : undefined;
    const png = targets.includes(pngTarget) ? await this.#fetch(pngTarget) : undefined;
    return { ...(text && { text: textIn(text) }), ...(png && { png: new Uint8Array(png.data) }) };
  }

  async write({ text, png }: Clipboard): Promise<void> {
    const x = this.#x;
    const offers = new Map<number, Buffer>();
    if (text !== undefined) for (const name of textTargets) offers.set(await x.atom(name), Buffer.from(text));
    if (png) offers.set(await x.atom(pngTarget), Buffer.from(png));
    this.#offers = offers;
    x.client.SetSelectionOwner(offers.size > 0 ? x.mailbox : 0, await x.atom('CLIPBOARD'), await x.time());
    await x.sync();
  }

  /** Each transfer has a window of its own, so that reads can overlap. */
  async #fetch(target: string): Promise<Property | undefined> {
    const x = this.#x;
    const mailbox = x.createMailbox();
    try {
      const [selection, wanted, property] = await Promise.all([
        x.atom('CLIPBOARD'),
        x.atom(target),
        x.atom(transfer),
      ]);
      x.client.ConvertSelection(mailbox, selection, wanted, property, 0);
      const answer = await x.next(
        (event) => (event.name === 'SelectionNotify' && event.requestor === mailbox ? event : undefined),
        limits.appSilenceMs,
      );
      if (!(answer ?? silentOwner()).property) return undefined;
      const value = await readProperty(x, mailbox, transfer);
      return value.type === (await x.atom('INCR')) ? await this.#fetchPieces(mailbox, property) : value;
    } finally {
      x.client.DestroyWindow(mailbox);
    }
  }

  /** Deleting the property asks for the next piece, and an empty piece ends the transfer. */
  async #fetchPieces(mailbox: number, property: number): Promise<Property> {
    const pieces: Buffer[] = [];
    for (;;) {
      this.#x.client.DeleteProperty(mailbox, property);
      if (!(await this.#propertyChange(mailbox, property, propertyState.written))) silentOwner();
      const { type, data } = await readProperty(this.#x, mailbox, transfer);
      if (data.length === 0) return { type, data: Buffer.concat(pieces) };
      pieces.push(data);
    }
  }

  async #answer({ requestor, selection, target, property, time }: SelectionRequest): Promise<void> {
    const x = this.#x;
    const [targets, atomType, incremental] = await Promise.all([
      x.atom('TARGETS'),
      x.atom('ATOM'),
      x.atom('INCR'),
    ]);
    const content = this.#offers.get(target);
    const put = (type: number, data: Buffer | number[]): void =>
      x.client.ChangeProperty(0, requestor, property, type, Array.isArray(data) ? 32 : 8, data);
    const notify = (result: number): void =>
      x.client.SendEvent(requestor, 0, 0, {
        name: 'SelectionNotify',
        time,
        requestor,
        selection,
        target,
        property: result,
      });

    if (target === targets) put(atomType, [targets, ...this.#offers.keys()]);
    else if (!content) return notify(0);
    else if (content.length <= pieceBytes) put(target, content);
    else {
      x.client.ChangeWindowAttributes(requestor, { eventMask: x11.eventMask.PropertyChange });
      put(incremental, [content.length]);
      notify(property);
      for (
        let start = 0;
        await this.#propertyChange(requestor, property, propertyState.deleted);
        start += pieceBytes
      ) {
        put(target, content.subarray(start, start + pieceBytes));
        if (start >= content.length) break;
      }
      return;
    }
    notify(property);
  }

  #propertyChange(window: number, atom: number, state: number): Promise<true | undefined> {
    return this.#x.next(
      (event) =>
        (event.name === 'PropertyNotify' &&
          event.wid === window &&
          event.atom === atom &&
          event.state === state) ||
        undefined,
      limits.appSilenceMs,
    );
  }
}
