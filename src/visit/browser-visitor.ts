import type { BrowserContext } from 'playwright';
import { formatDuration } from '../model/duration.js';
import { FreshetError, messageOf } from '../model/errors.js';
import { failure } from '../model/failure.js';
import { hostOf } from '../model/url.js';
import { Deadline } from './deadline.js';
import { Habits } from './habits.js';
import { type BrowserOptions, launch } from './launch.js';
import { type PageHook, Tab } from './tab.js';
import type { Ending, VisitControl, Visitor, VisitRequest, VisitResult } from './visitor.js';

const MOST_HOSTS_REMEMBERED = 1000;
const TAB_OPENING_TIMEOUT = 60_000;

/** Visits pages in a local Chromium, which it starts when first needed and again if it dies. */
export class BrowserVisitor implements Visitor {
  #context: Promise<BrowserContext> | undefined;
  #idleTabs: Tab[] = [];
  readonly #habitsByHost = new Map<string, Habits>();

  constructor(
    private readonly options: BrowserOptions,
    private readonly onPage?: PageHook,
  ) {}

  async visit(request: VisitRequest, control: VisitControl): Promise<VisitResult> {
    try {
      return { ...(await this.#render(await this.#takeTab(control.signal), request, control)), via: 'render' };
    } catch (error) {
      control.signal.throwIfAborted();
      if (error instanceof FreshetError) throw error;
      return { ...failure(`the browser failed: ${messageOf(error)}`, 'page'), via: 'render' };
    }
  }

  async close(): Promise<void> {
    const context = await this.#context?.catch(() => undefined);
    await context?.browser()?.close();
  }

  async #render(tab: Tab, request: VisitRequest, control: VisitControl): Promise<Ending> {
    const { slowMo } = this.options;
    const deadline = new Deadline(request.timeout + slowMo, control.signal);
    const habits = request.confirming ? new Habits() : this.#habitsOf(hostOf(request.url));
    try {
      const ending = await tab.render({ request, control, deadline, habits, slowMo, onPage: this.onPage });
      this.#idleTabs.push(tab);
      return ending;
    } catch (error) {
      // A hung page may never answer the request to close, so nothing waits for that.
      tab.page.close().catch(() => {});
      if (control.signal.aborted || !deadline.signal.aborted) throw error;
      const reason = `timed out after ${formatDuration(request.timeout)}`;
      return tab.wasAnswered ? failure(reason, 'page') : failure(reason, 'host', 'no-answer');
    } finally {
      deadline.end();
    }
  }

  async #takeTab(signal: AbortSignal): Promise<Tab> {
    for (let tab = this.#idleTabs.pop(); tab; tab = this.#idleTabs.pop()) {
      if (!tab.page.isClosed()) return tab;
    }
    const deadline = new Deadline(TAB_OPENING_TIMEOUT, signal);
    try {
      this.#context ??= this.#start();
      return await deadline.race(this.#context.then(Tab.open));
    } finally {
      deadline.end();
    }
  }

  async #start(): Promise<BrowserContext> {
    const forget = (): void => {
      this.#context = undefined;
      this.#idleTabs = [];
    };
    try {
      const context = await launch(this.options);
      context.browser()?.once('disconnected', forget);
      return context;
    } catch (error) {
      forget();
      throw error;
    }
  }

  #habitsOf(host: string): Habits {
    if (this.#habitsByHost.size > MOST_HOSTS_REMEMBERED) this.#habitsByHost.clear();
    const habits = this.#habitsByHost.get(host) ?? new Habits();
    this.#habitsByHost.set(host, habits);
    return habits;
  }
}
