import type { Toolkit } from './toolkit.js';
import type { PendingTimer, TimerReport } from './track-timers.js';

/** How far a page has come. */
export interface Probe {
  readonly parsed: boolean;
  /** Nothing was added, removed or scheduled while the probe watched. */
  readonly quiet: boolean;
  readonly hasScripts: boolean;
  readonly timers: readonly PendingTimer[];
  /** Milliseconds that a meta refresh will wait, if the page has one that leads elsewhere. */
  readonly refreshIn: number | null;
  /** Characters that are not digits, so that a clock does not count as growth. */
  readonly size: number;
  /** Characters outside links, headings and the page's furniture. */
  readonly prose: number;
  /** A hash of the text outside the furniture. */
  readonly signature: number;
  readonly showsSpinner: boolean;
  /** The place where an app draws its page holds nothing. */
  readonly hasEmptyMount: boolean;
  /** It observes its own layout, or holds frames that may. */
  readonly needsWindow: boolean;
}

/** Watches the page for `watchFor` milliseconds. Runs in the isolated world, and may use nothing from outside this function. */
export async function probe({ ask }: Toolkit, watchFor: number): Promise<Probe> {
  const askTimers = (): TimerReport => {
    try {
      const report = JSON.parse(ask('freshet:ask')) as TimerReport;
      if (Array.isArray(report.pending)) return report;
    } catch {
      // A page that broke the tracker is settled by its requests and its text alone.
    }
    return { pending: [], tasks: 0 };
  };
  const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

  if (document.readyState === 'loading') {
    await Promise.race([pause(100), new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve))]);
  }
  const hasScripts = document.querySelector('script, iframe, frame, [onload]') !== null;
  const tasksBefore = askTimers().tasks;
  let mutated = false;
  if (hasScripts) {
    const observer = new MutationObserver(() => {
      mutated = true;
    });
    observer.observe(document, { childList: true, characterData: true, subtree: true });
    await pause(watchFor);
    observer.disconnect();
  }
  const { pending, tasks } = askTimers();

  const SILENT = /^(script|style|noscript|template|svg)$/;
  const FURNITURE = /^(nav|aside|footer|header)$/;
  const NOT_PROSE = /^(a|h[1-6]|button)$/;
  const LOADING_TEXT = /^((loading|fetching)\b.{0,30}(\.\.\.|…)|(loading|please wait|加载中|正在加载|载入中)[\s.…]*)$/i;
  const LOADING_NAME = /(^|[\s_-])(spinner|skeleton|loader|loading)($|[\s_-])/i;
  const isDrawn = (element: Element): boolean =>
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  let size = 0;
  let prose = 0;
  let signature = 0;
  let showsSpinner = false;

  const stack: [Node, boolean, boolean][] = document.body ? [[document.body, false, true]] : [];
  for (let entry = stack.pop(); entry; entry = stack.pop()) {
    const [parent, inFurniture, isProse] = entry;
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === Node.TEXT_NODE) {
        const text = (node as Text).data.trim();
        if (text === '') continue;
        size += text.length < 40 ? text.replace(/\d/g, '').length : text.length;
        if (inFurniture) continue;
        for (let index = 0; index < text.length; index++) signature = (signature * 31 + text.charCodeAt(index)) | 0;
        if (isProse && text.length < 50 && LOADING_TEXT.test(text))
          showsSpinner ||= node.parentElement ? isDrawn(node.parentElement) : true;
        else if (isProse) prose += text.length;
      } else if (node.nodeType === Node.ELEMENT_NODE) {
        const element = node as Element;
        const tag = element.localName;
        if (SILENT.test(tag)) continue;
        if (!showsSpinner && !inFurniture && tag !== 'img' && element.hasAttributes()) {
          const saysBusy = element.getAttribute('aria-busy') === 'true';
          const isIndicator =
            element.getAttribute('role') === 'progressbar'
              ? !element.hasAttribute('aria-valuenow')
              : LOADING_NAME.test(element.getAttribute('class') ?? '');
          showsSpinner =
            (saysBusy || (isIndicator && (element.textContent ?? '').trim().length < 50)) && isDrawn(element);
        }
        for (const root of [element, element.shadowRoot, (element as HTMLIFrameElement).contentDocument?.body]) {
          if (root) stack.push([root, inFurniture || FURNITURE.test(tag), isProse && !NOT_PROSE.test(tag)]);
        }
      }
    }
  }

  const mount = document.querySelector('main, [role=main]') ?? document.querySelector('#app, #root');
  const refresh = /^\s*(\d+)[^;,]*[;,]\s*\S/.exec(
    document.querySelector('meta[http-equiv=refresh i]')?.getAttribute('content') ?? '',
  );
  return {
    parsed: document.readyState !== 'loading',
    quiet: !mutated && tasks === tasksBefore,
    hasScripts,
    timers: pending,
    refreshIn: refresh ? Number(refresh[1]) * 1000 : null,
    size,
    prose,
    signature,
    showsSpinner,
    needsWindow:
      hasScripts && (ask('freshet:ask-needs-window') !== 'false' || document.querySelector('iframe, frame') !== null),
    hasEmptyMount:
      mount !== null &&
      prose < 200 &&
      !mount.shadowRoot &&
      !mount.querySelector('img, iframe, canvas') &&
      !mount.textContent?.trim() &&
      ![...mount.querySelectorAll('*')].some((inner) => inner.shadowRoot),
  };
}
