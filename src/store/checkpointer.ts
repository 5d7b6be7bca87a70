import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';

const COMMITS_BETWEEN = 250;
const LONGEST_WAIT = 10_000;
const [IDLE, CONNECTED, CLOSED] = [0, 1, 2];

const SCRIPT = `
  const { parentPort, workerData: { library, path, state } } = require('node:worker_threads');
  const { DatabaseSync } = require(library);
  parentPort.on('message', () => {
    if (Atomics.compareExchange(state, 0, ${IDLE}, ${CONNECTED}) !== ${IDLE}) return;
    let db;
    try {
      db = new DatabaseSync(path);
      db.exec('PRAGMA wal_checkpoint(PASSIVE)');
    } finally {
      db?.close();
      Atomics.store(state, 0, ${IDLE});
      Atomics.notify(state, 0);
    }
    parentPort.postMessage('done');
  });
`;

/**
 * Copies the write-ahead log into the database on another thread, so that the writer's own checkpoints,
 * which wait for the disk, find little left to do. If it fails, they do it all, and report any fault.
 */
export class Checkpointer {
  readonly #state = new Int32Array(new SharedArrayBuffer(4));
  #worker: Worker | undefined;
  #commits = 0;
  #isBusy = false;

  constructor(private readonly path: string) {}

  committed(): void {
    if (this.#isBusy || ++this.#commits < COMMITS_BETWEEN) return;
    this.#commits = 0;
    this.#isBusy = true;
    this.#worker ??= this.#start();
    this.#worker.postMessage('checkpoint');
  }

  /** Waits for a checkpoint under way: only one can run at a time, and the writer makes the last. */
  close(): void {
    while (Atomics.compareExchange(this.#state, 0, IDLE, CLOSED) === CONNECTED)
      if (Atomics.wait(this.#state, 0, CONNECTED, LONGEST_WAIT) === 'timed-out') break;
    void this.#worker?.terminate();
  }

  #start(): Worker {
    const library = createRequire(import.meta.url).resolve('@photostructure/sqlite');
    const workerData = { library, path: this.path, state: this.#state };
    const worker = new Worker(SCRIPT, { eval: true, execArgv: [], workerData });
    worker.on('message', () => {
      this.#isBusy = false;
    });
    worker.on('error', () => {});
    worker.unref();
    return worker;
  }
}
