import { Failure } from '../../base/failure.ts';
import { areaOf, boundsOf, type Size } from '../../base/geometry.ts';
import { limits } from '../../base/limits.ts';
import { count, fittingStart, quote } from '../../base/quote.ts';
import type { Clipboard } from '../../desktop/port.ts';
import { fitImage } from '../../observe/images/points.ts';
import { requireAbility } from '../../observe/windows/app-access.ts';
import { observed, sending, type Call, type Image, type Reply } from '../../session/call.ts';
import type { Desk } from '../../session/desk.ts';
import { folderOf } from '../../session/folder.ts';
import { ownDesk } from '../../session/own-desks.ts';
import { applied } from '../pipeline/done.ts';
import { inTurn } from '../pipeline/queue.ts';

const subject = {
  key: 'clipboard',
  label: 'the clipboard',
  warning: 'It could read whatever you copy, and replace it.',
};

const pngStart = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
const mostPixels = 100_000_000;
/** No process has this number, so the clipboard has a lane of its own in the queue. */
const lane = -1;

async function clipboardDesk(call: Call, sandbox: string | undefined): Promise<Desk> {
  const desk = sandbox === undefined ? call.host.desk : ownDesk(call.session, 'sandbox', sandbox);
  await requireAbility(call, desk, subject);
  return desk;
}

function pngSize(bytes: Uint8Array): Size | undefined {
  const png = Buffer.from(bytes.subarray(0, pngStart.length + 8));
  if (png.length < pngStart.length + 8 || !pngStart.equals(png.subarray(0, pngStart.length)))
    return undefined;
  const size = { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
  return areaOf(size) > 0 && areaOf(size) <= mostPixels ? size : undefined;
}

async function preview({ host }: Call, png: Uint8Array, size: Size): Promise<Image> {
  const bitmap = await host.vision.decode(png, boundsOf(size), boundsOf(size));
  return host.vision.render(bitmap, { size: fitImage(size) });
}

export async function clipboardContent(call: Call, sandbox?: string): Promise<Clipboard> {
  const desk = await clipboardDesk(call, sandbox);
  const content = await desk.desktop.readClipboard();
  call.trace.summary = 'read the clipboard';
  if (!content.concealed) return content;
  throw new Failure(
    'access_denied',
    'The clipboard holds a secret that a password manager has marked. It is never read.',
  );
}

export async function readClipboard(
  call: Call,
  args: { sandbox?: string; file?: string; offset?: number },
): Promise<Reply> {
  const { sandbox, file, offset = 0 } = args;
  const { text, png } = await clipboardContent(call, sandbox);
  const size = png && pngSize(png);
  const image = size && (await preview(call, png, size).catch(() => undefined));
  const content = image ? png : text === undefined ? undefined : Buffer.from(text);
  const path = file !== undefined && content && folderOf(call).put(file, content);
  const page = text === undefined ? undefined : fittingStart(text.slice(offset), limits.pageCharacters);
  const next = offset + (page?.length ?? 0);
  const lines = [
    page !== undefined && `text ${quote(page)}`,
    text && next < text.length && `${count(text.length - next, 'more character')}: pass offset ${next}.`,
    image && `image ${size.width}x${size.height}`,
    path && `Saved at ${quote(path)}.`,
  ];
  return observed(
    lines.filter(Boolean).join('\n') || 'The clipboard holds no text and no image.',
    {},
    image ? [image] : undefined,
  );
}

export async function writeClipboard(
  call: Call,
  args: { sandbox?: string; text?: string; base64?: string; file?: string },
): Promise<Reply> {
  const { sandbox, text, base64, file } = args;
  const stored =
    file === undefined ? undefined : await folderOf(call).read(file, { length: limits.messageBytes });
  if (stored && stored.bytes > stored.data.length)
    throw new Failure('limit_exceeded', 'An image for the clipboard can be at most 10 MiB.');
  const png = base64 === undefined ? stored?.data : Buffer.from(base64, 'base64');
  const size = png && pngSize(png);
  if (png && !size)
    throw new Failure(
      'invalid_arguments',
      'That is not a PNG image of at most 100 megapixels. For text, pass text.',
    );

  const desk = await clipboardDesk(call, sandbox);
  const what = size
    ? `a ${size.width}x${size.height} image`
    : count(Array.from(text ?? '').length, 'character');
  return inTurn(desk, lane, call.signal, async () => {
    call.signal.throwIfAborted();
    await sending(call.trace, () => desk.desktop.writeClipboard({ text, png }));
    return applied(call, `write ${what} to the clipboard`);
  });
}
