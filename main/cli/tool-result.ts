import { z } from 'zod';
import { Receipt, receiptKey } from '../base/receipt.ts';

export const Result = z.object({
  content: z.array(
    z.discriminatedUnion('type', [
      z.object({ type: z.literal('text'), text: z.string() }),
      z.object({ type: z.literal('image'), data: z.string(), mimeType: z.string() }),
    ]),
  ),
  isError: z.boolean(),
  _meta: z.object({ [receiptKey]: Receipt }),
});
export type Result = z.infer<typeof Result>;

export function textOf({ content }: Result): string {
  return content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n');
}
