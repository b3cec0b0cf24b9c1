import type { ReactNode } from 'react';
import './sheet.css';

interface Props {
  title: string;
  text: string;
  /** Something that cannot be undone, offered beside Cancel. */
  confirm?: { label: string; run: () => void };
  onClose: () => void;
}

const show = (dialog: HTMLDialogElement | null): void => dialog?.show();

/** Covers the pane alone: a modal dialog would put the kill switch out of reach. */
export function Sheet({ title, text, confirm, onClose }: Props): ReactNode {
  return (
    <div className="scrim">
      <dialog ref={show} closedby="closerequest" className="sheet" aria-label={title} onClose={onClose}>
        <h2>{title}</h2>
        <p className="selectable">{text}</p>
        <form method="dialog">
          <button className={confirm ? 'button' : 'button primary'}>{confirm ? 'Cancel' : 'OK'}</button>
          {confirm && (
            <button className="button destructive" onClick={confirm.run}>
              {confirm.label}
            </button>
          )}
        </form>
      </dialog>
    </div>
  );
}
