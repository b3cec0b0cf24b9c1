import { spawn } from 'node:child_process';
import { Socket } from 'node:net';
import type { Writable } from 'node:stream';

/** The pauses let apps read their releases, and the server its requests before the connection closes. */
const script = 'for part in $(tail -n 1); do echo "$part" | base64 -d; sleep 0.2; done';

export interface Clause {
  requests: Buffer;
  /** It waits until apps have read the others. */
  isLate: boolean;
}

/**
 * Requests that undo what would outlast this process: X keeps held keys, a changed keymap and added devices
 * when a client dies. A shell holds a connection of its own, and sends them once its input closes.
 */
export class Will {
  readonly #clauses = new Map<string, Clause>();
  #shell: Writable | undefined;
  #written = '';

  /** Hands over a connection that is open and idle. */
  entrust(connection: Socket): void {
    const shell = spawn('/bin/sh', ['-c', script, 'offhand-will'], {
      stdio: ['pipe', connection, 'ignore'],
      detached: true,
    });
    // Without the shell, everything but this precaution still works.
    shell.on('error', () => {}).unref();
    this.#shell = shell.stdin.on('error', () => {});
    if (shell.stdin instanceof Socket) shell.stdin.unref();
  }

  /** Without a clause, it withdraws the one of that name. */
  set(name: string, clause?: Clause): void {
    if (clause) this.#clauses.set(name, clause);
    else if (!this.#clauses.delete(name)) return;
    // A key that goes down and up in one go then costs no write.
    process.nextTick(() => this.#write());
  }

  /** Carries out whatever has not been withdrawn. */
  close(): void {
    this.#write();
    this.#shell?.end();
    this.#shell = undefined;
  }

  #write(): void {
    const clauses = [...this.#clauses.values()].reverse();
    const part = (late: boolean): string =>
      Buffer.concat(clauses.flatMap(({ requests, isLate }) => (isLate === late ? [requests] : []))).toString(
        'base64',
      );
    const text = `${part(false)} ${part(true)}`;
    if (text !== this.#written) this.#shell?.write(`${text}\n`);
    this.#written = text;
  }
}
