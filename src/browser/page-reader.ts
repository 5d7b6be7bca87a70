import type { Page } from 'playwright';
import { Deadline } from '../model/deadline.js';
import { type Failure, failure, HOST_CLOSED, pastLimit } from '../model/failure.js';
import { LIMITS } from '../model/limits.js';
import { ROBOT_NAME } from '../model/product.js';
import type { Link, Snapshot } from '../model/snapshot.js';
import { withoutQueries } from '../model/url.js';
import type { Cdp } from './cdp.js';
import { Clicker } from './clicking.js';
import type { DocumentGate } from './document-gate.js';
import type { ForeignFrames } from './frames.js';
import { type Captured, capture } from './in-page/capture.js';
import { holdStill } from './in-page/hold-still.js';
import { findScrolling } from './in-page/scroll.js';
import type { Toolkit } from './in-page/toolkit.js';
import type { StateReport } from './in-page/track-state.js';
import type { Interceptor } from './interceptor.js';
import type { LoadControl, LoadRequest } from './renderer.js';
import { scrollThrough } from './scrolling.js';
import { settle } from './settle.js';
import type { Stage } from './stage.js';
import { plainCall, toolkitCall } from './world.js';

export interface Reading {
  readonly stage: Stage;
  readonly request: LoadRequest;
  readonly control: LoadControl;
  readonly gate: DocumentGate;
}

export interface ReaderParts {
  readonly page: Page;
  readonly cdp: Cdp;
  readonly frames: ForeignFrames;
  readonly interceptor: Interceptor;
  /** The page may hang, or still run what a click set off. */
  spend(): void;
}

/** Time kept back from the deadline when a page is explored. */
const RESERVE = 1500;
const CAPTURE = plainCall(capture, LIMITS, ROBOT_NAME);
const UNTRACKED: StateReport = { clockReads: [], storedValues: [], opensDatabase: true, hasRouter: false };

function askState({ ask }: Toolkit): string {
  return ask('freshet:ask-state');
}

/** Takes a settled page's snapshot, with all that scrolling and clicking reveal. */
export class PageReader {
  constructor(private readonly parts: ReaderParts) {}

  async read(reading: Reading): Promise<{ kind: 'read'; snapshot: Snapshot; state: StateReport } | Failure> {
    const { stage, request, control } = reading;
    await this.parts.frames.capture(stage);
    const answers = await stage.world.callAll(CAPTURE, toolkitCall(askState), toolkitCall(findScrolling));
    if (!answers) return settle(stage).then(() => this.read(reading));
    const [json, answer, scrolling] = answers;
    const first = snapshotOf(json, reading);
    if ('kind' in first) return first;

    this.parts.interceptor.admitsDocument = () => false;
    let snapshot = first;
    const revealed: Link[] = [];
    if (scrolling && (await this.#explore(stage, (bounded) => scrollThrough(bounded, scrolling, revealed)))) {
      await this.parts.frames.capture(stage);
      const [grownJson] = (await stage.world.callAll(CAPTURE)) ?? [];
      const grown = grownJson === undefined ? first : snapshotOf(grownJson, reading);
      if (!('kind' in grown)) snapshot = { ...grown, url: snapshot.url };
    }
    if (request.click) await this.#click(stage, control, revealed);
    const links = snapshot.links.concat(revealed).slice(0, LIMITS.linksPerPage);
    return { kind: 'read', snapshot: { ...snapshot, links }, state: readState(answer) };
  }

  /** Exploring that runs out of time, or hangs the page, costs neither the snapshot nor the links found so far. */
  async #explore<Result>(stage: Stage, work: (bounded: Stage) => Promise<Result>): Promise<Result | undefined> {
    const time = Math.min(LIMITS.exploringMilliseconds, stage.deadline.remaining - RESERVE);
    if (time <= 0) return undefined;
    const deadline = new Deadline(time, stage.deadline.signal);
    try {
      return await deadline.race(work({ ...stage, deadline, isNavigating: () => false }));
    } catch {
      this.parts.spend();
      return undefined;
    } finally {
      deadline.end();
    }
  }

  /** Writes stay blocked until the page is gone, with whatever timers its clicks have set. */
  #click(stage: Stage, control: LoadControl, links: Link[]): Promise<void> {
    const { page, cdp, interceptor } = this.parts;
    const reload = async (): Promise<void> => {
      if (!(await control.awaitTurn())) throw new Error(HOST_CLOSED.reason);
      control.onRequest();
      interceptor.admitsDocument = ({ responseStatusCode = 200 }) => responseStatusCode === 200;
      await page.reload({ waitUntil: 'commit' }).finally(() => {
        interceptor.admitsDocument = () => false;
      });
    };
    const hold = async (): Promise<void> => {
      await cdp.send('Runtime.evaluate', { expression: `(${holdStill})()` });
    };
    return this.#explore(stage, async (bounded) => {
      await interceptor.enable(true);
      await new Clicker({ ...bounded, reload, holdStill: hold }, links).run();
      await page.goto('about:blank', { waitUntil: 'commit' });
      await interceptor.enable(false);
    });
  }
}

function snapshotOf(json: string, { stage, request, gate }: Reading): Snapshot | Failure {
  const captured = JSON.parse(json) as Captured;
  if ('overLimit' in captured) return pastLimit(captured.overLimit);
  if (!captured.url.startsWith('http')) return failure('the page left for an address that is no web page', 'page');
  const { failedInputs } = stage.requests;
  const directives = [...captured.directives, ...gate.directives];
  // Apps keep their state in the query; rewriting it in place makes no other page.
  const isSamePage = !gate.wasRedirected && withoutQueries(captured.url) === withoutQueries(request.url);
  return { ...captured, url: isSamePage ? request.url : captured.url, status: gate.status, directives, failedInputs };
}

/** The answer comes from the page's own world, where anything may have happened to it. */
function readState(answer: string | undefined): StateReport {
  try {
    const { clockReads, storedValues, opensDatabase, hasRouter } = JSON.parse(answer ?? '') as StateReport;
    return {
      clockReads: clockReads.map(String),
      storedValues: storedValues.map(String),
      opensDatabase: Boolean(opensDatabase),
      hasRouter: Boolean(hasRouter),
    };
  } catch {
    return UNTRACKED;
  }
}
