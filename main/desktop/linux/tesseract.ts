import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Failure, messageOf } from '../../base/failure.ts';
import { union } from '../../base/geometry.ts';
import type { Bitmap, Check, TextRun } from '../port.ts';

const run = promisify(execFile);
const remedy = 'Install Tesseract with its English data (Debian and Ubuntu: apt install tesseract-ocr).';

/** Tesseract reads BMP, whose pixels are a bitmap's own, so nothing is encoded. */
function bmpHeader({ width, height, data }: Bitmap): Buffer {
  const header = Buffer.alloc(54);
  header.write('BM');
  header.writeUInt32LE(header.length + data.length, 2);
  header.writeUInt32LE(header.length, 10);
  header.writeUInt32LE(40, 14);
  header.writeInt32LE(width, 18);
  header.writeInt32LE(-height, 22); // The top row comes first.
  header.writeUInt16LE(1, 26);
  header.writeUInt16LE(32, 28);
  return header;
}

/** Joins the words of each line, except across a gap that is wider than a space. */
function parseRuns(table: string): TextRun[] {
  const runs: (TextRun & { line: string; words: number })[] = [];
  for (const row of table.split('\n').slice(1)) {
    const cells = row.split('\t');
    const text = cells[11]?.trim();
    if (!text) continue;
    const [x = 0, y = 0, width = 0, height = 0, percent = 0] = cells.slice(6, 11).map(Number);
    const word = { text, box: { x, y, width, height }, confidence: percent / 100 };
    const line = cells.slice(1, 5).join();
    const last = runs.at(-1);
    if (last?.line === line && x - last.box.x - last.box.width < 1.5 * Math.max(height, last.box.height)) {
      last.text += ` ${text}`;
      last.box = union(last.box, word.box);
      last.confidence += (word.confidence - last.confidence) / ++last.words;
    } else runs.push({ ...word, line, words: 1 });
  }
  return runs.map(({ text, box, confidence }) => ({ text, box, confidence }));
}

export async function recognizeText(bitmap: Bitmap): Promise<TextRun[]> {
  const reading = run('tesseract', ['stdin', 'stdout', '--psm', '6', '--dpi', '200', 'tsv'], {
    // Its threads spin while they wait for each other, and one alone is faster.
    env: { ...process.env, OMP_THREAD_LIMIT: '1' },
    maxBuffer: 1 << 24,
    timeout: 40_000,
  });
  // If it ends before it has read everything, its exit says why.
  reading.child.stdin?.on('error', () => {}).write(bmpHeader(bitmap));
  reading.child.stdin?.end(bitmap.data);
  try {
    return parseRuns((await reading).stdout);
  } catch (error) {
    const { status, detail } = await tesseractCheck();
    if (status !== 'ok') throw new Failure('unsupported', detail);
    throw new Failure('capture_failed', `Text recognition failed; try a smaller region. ${messageOf(error)}`);
  }
}

export async function tesseractCheck(): Promise<Check> {
  const name = 'Text recognition';
  const languages = await run('tesseract', ['--list-langs'], { timeout: 10_000 }).catch(() => undefined);
  return languages?.stdout.split('\n').includes('eng')
    ? { name, status: 'ok', detail: 'Tesseract is installed.' }
    : { name, status: 'warning', detail: `Text in images cannot be read. ${remedy}` };
}
