import { Clock } from '../../src/model/clock.js';

/** An engine clock that runs so many times as fast as the real one, and that a test can also move ahead at once. */
export class TestClock extends Clock {
  #startedAt = { wall: Date.now(), real: performance.now() };
  #skipped = 0;
  #timers = new Set();

  constructor(speed = 1) {
    super();
    this.speed = speed;
  }

  now() {
    return Math.floor(this.#startedAt.wall + this.monotonic());
  }

  monotonic() {
    return this.speed * (performance.now() - this.#startedAt.real) + this.#skipped;
  }

  after(ms, callback) {
    const dueAt = this.monotonic() + ms;
    let stop = () => {};
    const cancel = () => {
      stop();
      this.#timers.delete(set);
    };
    const set = () => {
      stop();
      stop = super.after(Math.ceil((dueAt - this.monotonic()) / this.speed), () => {
        cancel();
        callback();
      });
    };
    this.#timers.add(set);
    set();
    return cancel;
  }

  advance(ms) {
    this.#skipped += ms;
    for (const set of this.#timers) set();
  }
}
