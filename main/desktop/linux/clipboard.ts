import x11, { type Property, type SelectionRequest } from 'x11';
import { Failure } from '../../base/failure.ts';
import { limits } from '../../base/limits.ts';
import type { Clipboard } from '../port.ts';
import type { Connection } from './x11/connection.ts';
import { numbersIn, propertyState, readProperty, selectionOwner, textIn } from './x11/properties.ts';

const textTargets = ['UTF8_STRING', 'text/plain;charset=utf-8'];
const requiredTargets = ['TARGETS', 'MULTIPLE', 'TIMESTAMP'];
const pngTarget = 'image/png';
const passwordHint = 'x-kde-passwordManagerHint';
const transfer = '_OFFHAND_TRANSFER';
/** More than this goes in pieces, as one request holds at most 256 KiB. */
const pieceBytes = 200_000;

function silentOwner(): never {
  throw new Failure('app_not_responding', 'The app that holds the clipboard does not answer. Copy again.');
}

/** The CLIPBOARD selection. X keeps no copy: the owner hands the content to each app that asks. */
export class Selection {
  readonly #x: Connection;
  #offers = new Map<number, Buffer>();
  #ownedSince = 0;

  constructor(x: Connection) {
    this.#x = x;
    x.events.subscribe((event) => {
      // An app that goes away while it pastes needs no answer.
      if (event.name === 'SelectionRequest') this.#answer(event).catch(() => {});
      // Its time is the new owner's, and a later write may be on its way already.
      if (event.name === 'SelectionClear' && event.time > this.#ownedSince) this.#offers = new Map();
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
    const [selection, time] = await Promise.all([x.atom('CLIPBOARD'), x.time()]);
    const owner = offers.size > 0 ? x.mailbox : 0;
    [this.#offers, this.#ownedSince] = [offers, time];
    // The server may ignore this request without a word. The grab keeps a clipboard manager from taking over unseen.
    x.client.GrabServer();
    x.client.SetSelectionOwner(owner, selection, time);
    const taken = x.ask<number>((client, reply) => client.GetSelectionOwner(selection, reply));
    x.client.UngrabServer();
    if ((await taken) !== owner)
      throw new Failure('user_active', 'Something else was copied at the same moment. Try again.');
  }

  /** Each transfer has a window of its own, so that reads can overlap. */
  async #fetch(target: string): Promise<Property | undefined> {
    const x = this.#x;
    const mailbox = x.createMailbox();
    try {
      const [selection, wanted, property, time] = await Promise.all([
        x.atom('CLIPBOARD'),
        x.atom(target),
        x.atom(transfer),
        x.time(),
      ]);
      x.client.ConvertSelection(mailbox, selection, wanted, property, time);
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

  async #answer(request: SelectionRequest): Promise<void> {
    const { requestor, selection, target, time } = request;
    // Old clients name no property.
    const wanted = request.property || target;
    const isMultiple = target === (await this.#x.atom('MULTIPLE'));
    const isGiven = await (isMultiple
      ? this.#giveEach(requestor, wanted)
      : this.#give(requestor, target, wanted));
    const property = isGiven ? wanted : 0;
    this.#x.client.SendEvent(requestor, 0, 0, {
      name: 'SelectionNotify',
      time,
      requestor,
      selection,
      target,
      property,
    });
  }

  /** The property holds pairs of a target and a property. Those that cannot be given are struck out. */
  async #giveEach(requestor: number, property: number): Promise<boolean> {
    const list = await readProperty(this.#x, requestor, await this.#x.atomName(property));
    const pairs = numbersIn(list);
    for (let at = 0; at < pairs.length; at += 2)
      if (!(await this.#give(requestor, pairs[at] ?? 0, pairs[at + 1] ?? 0))) pairs[at] = 0;
    this.#put(requestor, property, list.type, pairs);
    return pairs.length > 0;
  }

  async #give(requestor: number, target: number, property: number): Promise<boolean> {
    const x = this.#x;
    const name = await x.atomName(target);
    const content = this.#offers.get(target);
    if (name === 'TARGETS') {
      const required = await Promise.all(requiredTargets.map((one) => x.atom(one)));
      this.#put(requestor, property, await x.atom('ATOM'), [...required, ...this.#offers.keys()]);
    } else if (name === 'TIMESTAMP')
      this.#put(requestor, property, await x.atom('INTEGER'), [this.#ownedSince]);
    else if (!content) return false;
    else if (content.length <= pieceBytes) this.#put(requestor, property, target, content);
    else {
      x.client.ChangeWindowAttributes(requestor, { eventMask: x11.eventMask.PropertyChange });
      this.#put(requestor, property, await x.atom('INCR'), [content.length]);
      void this.#givePieces(requestor, target, property, content);
    }
    return true;
  }

  async #givePieces(requestor: number, target: number, property: number, content: Buffer): Promise<void> {
    for (
      let start = 0;
      await this.#propertyChange(requestor, property, propertyState.deleted);
      start += pieceBytes
    ) {
      this.#put(requestor, property, target, content.subarray(start, start + pieceBytes));
      if (start >= content.length) return;
    }
  }

  #put(window: number, property: number, type: number, data: Buffer | number[]): void {
    this.#x.client.ChangeProperty(0, window, property, type, Array.isArray(data) ? 32 : 8, data);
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
