import { attached } from '../../base/attached.ts';
import { Failure, isFailure, messageOf } from '../../base/failure.ts';
import type { Size } from '../../base/geometry.ts';
import { pause } from '../../base/waiting.ts';
import type { Call, Host } from '../../session/call.ts';
import type { Place } from '../../session/desk.ts';
import { RecordingFolder, recordingLimits } from '../../store/recordings.ts';
import { memoryOf } from '../images/aftermath.ts';
import { capturePlace } from '../images/picture.ts';
import { fitImage } from '../images/points.ts';
import { standingOf } from '../windows/app-access.ts';
import { revisit } from '../windows/place.ts';

export interface Plan {
  fps: number;
  seconds: number;
  maxEdge?: number;
}

const running = attached<Host, Set<Recorder>>(() => new Set());

/** Records one window, beside whatever else the client does, until told to end or out of time or room. */
export class Recorder {
  /** Of the first frame. */
  size: Size | undefined;
  /** Settles, with the tray cleared and the manifest saved, once the recording has ended. */
  readonly finished: Promise<RecordingFolder>;
  /** Settles once the first frame is on disk. */
  readonly started: Promise<RecordingFolder>;
  readonly #call: Call;
  readonly #place: Place;
  readonly #plan: Plan;
  readonly #ending = new AbortController();
  readonly #stopping = new AbortController();
  #folder: RecordingFolder | undefined;
  #began: number | undefined;
  #lastHash: string | undefined;

  constructor(call: Call, place: Place, plan: Plan) {
    const { host, session } = call;
    if (running(host).size >= recordingLimits.atOnce)
      throw new Failure(
        'limit_exceeded',
        `${recordingLimits.atOnce} recordings are running. Wait for one to end.`,
      );
    call.signal.throwIfAborted();
    this.#call = call;
    this.#place = place;
    this.#plan = plan;
    running(host).add(this);
    const undo = [
      () => running(host).delete(this),
      host.showRecording(),
      session.halted.subscribe(() => this.end('Offhand was stopped, or the client left')),
      session.onClose(() => this.finished.then(() => undefined)),
      memoryOf(session).acted.subscribe(({ place: acted, summary }) => {
        if (acted.desk === place.desk && acted.window.id === place.window.id)
          this.#folder?.manifest.actions.push({ atMs: this.#elapsed(), summary });
      }),
    ];
    this.started = this.#start();
    this.finished = this.started
      .then((folder) => this.#record(folder))
      .finally(() => undo.forEach((step) => step()));
    // Whoever asks for the result hears of a failure. Until then it is nobody's.
    this.finished.catch(() => undefined);
  }

  get isRunning(): boolean {
    return running(this.#call.host).has(this);
  }

  /** Ends it with a last frame, so that the result of the last action is in it. */
  stop(): Promise<RecordingFolder> {
    this.#stopping.abort();
    return this.finished;
  }

  end(why: string): void {
    this.#ending.abort(why);
  }

  #elapsed(): number {
    return this.#began === undefined ? 0 : Math.round(performance.now() - this.#began);
  }

  async #start(): Promise<RecordingFolder> {
    const { host } = this.#call;
    const png = await this.#shoot(this.#place);
    this.#began = performance.now();
    const facts = { app: this.#place.app.name, title: this.#place.window.title, fps: this.#plan.fps };
    const inUse = [...running(host)].flatMap((other) => other.#folder?.path ?? []);
    this.#folder = await RecordingFolder.create(host.home, facts, inUse);
    if (png) await this.#folder.addFrame(0, png);
    return this.#folder;
  }

  async #record(folder: RecordingFolder): Promise<RecordingFolder> {
    const { signal } = this.#ending;
    const wake = AbortSignal.any([signal, this.#stopping.signal]);
    const [gapMs, lengthMs] = [1000 / this.#plan.fps, this.#plan.seconds * 1000];
    try {
      while (!signal.aborted) {
        const next = Math.min(lengthMs, (Math.floor((this.#elapsed() + 1) / gapMs) + 1) * gapMs);
        await pause(next - this.#elapsed(), wake).catch(() => signal.throwIfAborted());
        const isLast = this.#stopping.signal.aborted;
        await this.#addFrame(folder);
        if (isLast) this.end('the client stopped it');
        if (next === lengthMs) this.end('its time was up');
      }
    } catch (error) {
      this.end(messageOf(error));
    }
    Object.assign(folder.manifest, { durationMs: this.#elapsed(), ended: String(signal.reason) });
    folder.save();
    return folder;
  }

  async #addFrame(folder: RecordingFolder): Promise<void> {
    const place = await revisit(this.#place);
    if (!place) return this.end('the window closed');
    if ((await standingOf(this.#call, place.desk, place.app)) !== 'allowed')
      return this.end('access to the app ended');
    if (place.scene.locked || place.window.visibility !== 'shown') return;
    const atMs = this.#elapsed();
    const png = await this.#shoot(place).catch((error: unknown) => {
      // The window may be back for the next frame.
      if (isFailure(error, 'capture_failed', 'window_unavailable', 'app_not_responding')) return undefined;
      throw error;
    });
    if (png && !this.#ending.signal.aborted && !(await folder.addFrame(atMs, png)))
      this.end(`it reached ${recordingLimits.bytesEach / 1e6} MB`);
  }

  /** Nothing, if the window looks as it did. */
  async #shoot(place: Place): Promise<Buffer | undefined> {
    const bitmap = await capturePlace(place);
    const size = fitImage(bitmap, this.#plan.maxEdge);
    const { data, sha256 } = await this.#call.host.vision.render(bitmap, { size, lossless: true });
    const isNew = sha256 !== this.#lastHash;
    this.size ??= size;
    this.#lastHash = sha256;
    return isNew ? data : undefined;
  }
}
