import type { FailureCode } from '../../base/failure.ts';
import { defuse } from '../../base/quote.ts';
import { receiptKey, type Receipt } from '../../base/receipt.ts';
import { observed, type Reply } from '../../session/call.ts';
import type { Session } from '../../session/session.ts';
import type { ToolResult } from '../engine-port.ts';
import type { Tool } from '../tool.ts';

const contractCodes: Partial<Record<FailureCode, string>> = {
  stopped: 'computer_control_stopped',
  subagent: 'SUBAGENT_COMPUTER_USE_UNAVAILABLE',
};

/** A refusal's advice names Offhand's own tools, which go by other names here. */
const contractNames = new Map(
  Object.entries({
    open_app: 'open_application',
    type_text: 'type',
    press_key: 'key',
    perform_secondary_action: 'perform_action',
    click_method: 'strategy',
  }),
);

function inContractWords(message: string): string {
  return message.replace(/"(?:[^"\\]|\\.)*"|\w+_\w+/g, (word) => contractNames.get(word) ?? word);
}

/** The reply of a call that only looked, as JSON. */
export function found(fields: Record<string, unknown>): Reply {
  return { ...observed(''), fields };
}

function actionReceiptOf({ outcome, effect, route = 'none' }: Receipt): object {
  const status = outcome === 'delivered' ? 'accepted' : outcome === 'unknown' ? 'possibly_sent' : 'not_sent';
  return {
    schema_version: 'open-zcode-cua-action-receipt-v1',
    action_sent: status !== 'not_sent',
    dispatch_status: status,
    path: route,
    effect,
    // Nothing that Offhand refuses would pass if it were merely repeated.
    retry_action: false,
  };
}

function json(value: object): ToolResult['content'][number] {
  return { type: 'text', text: defuse(JSON.stringify(value)) };
}

/** A reply in the contract's form: any image with its `image_ref`, then one JSON object. */
export function zcodeResult(session: Session, tool: Tool | undefined, reply: Reply): ToolResult {
  const { receipt, text, fields, images: [image] = [] } = reply;
  const { code } = receipt;
  const notices = [...new Set(session.notices.splice(0))];
  const body = json({
    code: code && (contractCodes[code] ?? code),
    action_receipt: tool?.effect === 'act' ? actionReceiptOf(receipt) : undefined,
    message: (code ? inContractWords(text) : text) || undefined,
    ...fields,
    notices: notices.length > 0 ? notices : undefined,
  });
  const _meta = { [receiptKey]: receipt, 'offhand/resume': { next: session.next, stopped: session.stopped } };
  const frame = session.frames.kept(receipt.frame_id);
  if (!image || !frame) return { content: [body], isError: code !== undefined, _meta };

  const { data, mimeType } = image;
  const { id, size, sha256 } = frame;
  const identity = { frame_id: id, width: size.width, height: size.height };
  const format = mimeType.replace('image/', '');
  return {
    content: [
      { type: 'image', data: data.toString('base64'), mimeType },
      json({ image_ref: { ...identity, format, actionable: true, sha256: `sha256:${sha256}` } }),
      body,
    ],
    isError: false,
    _meta: { ..._meta, 'open.zcode.cua/frame-integrity-v1': { ...identity, media_type: mimeType, sha256 } },
  };
}
