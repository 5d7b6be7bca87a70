import { counted } from '../model/counted.js';
import type { CrawlEvent, VisitEvent } from '../model/events.js';
import { jsonLine } from '../model/printable.js';
import { sharedHeadline } from '../queries/changes.js';
import { log, paint, print } from './output.js';
import { ProgressLine } from './progress-line.js';
import { changeText } from './text/change-text.js';
import { localTime } from './text/words.js';

/** Turns a run's events into JSON Lines or into text for people. */
export class Reporter {
  readonly #progress = new ProgressLine();
  /** For each edit that has shown on several pages, how many of them have not been printed. */
  readonly #repeats = new Map<string, { readonly event: VisitEvent; pages: number }>();
  #errors = 0;
  #hasIdled = false;

  constructor(private readonly json: boolean) {}

  readonly onEvent = (event: CrawlEvent): void => {
    switch (event.type) {
      case 'visit':
        this.#visited(event);
        break;
      case 'progress':
        this.#progress.working(event.visited, event.waiting, this.#errors);
        break;
      case 'notice':
        this.#log(event.message);
        break;
      case 'idle': {
        this.#tellRepeats();
        const text = `Watching; ${event.until ? `the next visit is at ${localTime(event.until)}` : 'no visit is planned'}. Ctrl-C stops.`;
        if (!this.#hasIdled && !process.stderr.isTTY) this.#log(text);
        this.#hasIdled = true;
        this.#progress.idle(text);
        break;
      }
      case 'summary':
        this.#tellRepeats();
        this.end();
        if (this.json) print(jsonLine(event));
    }
  };

  end(): void {
    this.#progress.idle();
  }

  #visited(event: VisitEvent): void {
    const { outcome, change, url, reason = '' } = event;
    if (outcome === 'error') this.#errors++;
    if (this.json) this.#progress.above(() => print(jsonLine(event)));
    else if (outcome === 'error') {
      // A page stays queued when its host is down, which the summary or the run's error reports once.
      if (event.state !== 'queued') this.#log(`${event.state === 'gone' ? 'gone' : 'failed'} ${url}: ${reason}`);
    } else if (event.group) {
      const repeat = this.#repeats.get(event.group) ?? { event, pages: 0 };
      repeat.pages++;
      this.#repeats.set(event.group, repeat);
    } else if (change) {
      this.#progress.above(() => print(changeText({ ...event, kind: change })));
    }
  }

  #tellRepeats(): void {
    for (const { event, pages } of this.#repeats.values()) {
      this.#progress.above(() =>
        print(
          `${paint('yellow', 'changed ')} ${event.url}${pages > 1 ? ` and ${counted(pages - 1, 'more page')}` : ''}\n         The same edit again: ${sharedHeadline(event)}`,
        ),
      );
    }
    this.#repeats.clear();
  }

  #log(line: string): void {
    this.#progress.above(() => log(line));
  }
}
