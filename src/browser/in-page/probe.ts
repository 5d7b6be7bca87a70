import type { PendingTimer, Toolkit } from './toolkit.js';
import type { StateReport } from './track-state.js';

/** How far a page has loaded. */
export interface Probe {
  readonly parsed: boolean;
  /** Nothing was added, removed or scheduled while the probe watched. */
  readonly quiet: boolean;
  readonly hasScripts: boolean;
  readonly timers: readonly PendingTimer[];
  /** The keys of the timers that have added text. */
  readonly writers: readonly string[];
  /** Milliseconds that a meta refresh will wait, if the page has one that leads elsewhere. */
  readonly refreshIn: number | null;
  /** Characters that are not digits, so that a clock does not count as growth. */
  readonly size: number;
  /** Characters outside links, headings and the page's boilerplate. */
  readonly prose: number;
  /** A hash of the text outside the boilerplate. */
  readonly signature: number;
  readonly showsSpinner: boolean;
  /** The element that an app renders into is empty. */
  readonly hasEmptyMount: boolean;
  /** The page uses something that a hidden tab cannot imitate, or has frames that might. */
  readonly needsWindow: boolean;
}

/** Watches the page for `watchFor` milliseconds. */
export async function probe(
  { ask, timers, pause }: Toolkit,
  watchFor: number,
  mostElements: number,
): Promise<Probe | 'too-large'> {
  if (document.readyState === 'loading') {
    await Promise.race([pause(100), new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve))]);
  }
  if (document.getElementsByTagName('*').length > mostElements) return 'too-large';
  const hasScripts = document.querySelector('script, iframe, frame, [onload]') !== null;
  const tasksBefore = timers().tasks;
  let mutated = false;
  if (hasScripts) {
    const observer = new MutationObserver(() => {
      mutated = true;
    });
    observer.observe(document, { childList: true, characterData: true, subtree: true });
    await pause(watchFor);
    observer.disconnect();
  }
  const { pending, tasks, writers } = timers();

  const WITHOUT_TEXT = /^(script|style|noscript|template|svg)$/;
  const BOILERPLATE = /^(nav|aside|footer|header)$/;
  const NOT_PROSE = /^(a|h[1-6]|button)$/;
  const LOADING_TEXT = /^((loading|fetching)\b.{0,30}(\.\.\.|…)|(loading|please wait|加载中|正在加载|载入中)[\s.…]*)$/i;
  const LOADING_NAME = /(^|[\s_-])(spinner|skeleton|loader|loading)($|[\s_-])/i;
  const isVisible = (element: Element): boolean =>
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  let size = 0;
  let prose = 0;
  let signature = 0;
  let showsSpinner = false;

  const stack: [Node, boolean, boolean][] = document.body ? [[document.body, false, true]] : [];
  for (let entry = stack.pop(); entry; entry = stack.pop()) {
    const [parent, inBoilerplate, isProse] = entry;
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === Node.TEXT_NODE) {
        const text = (node as Text).data.trim();
        if (text === '') continue;
        size += text.length < 40 ? text.replace(/\d/g, '').length : text.length;
        if (inBoilerplate) continue;
        for (let index = 0; index < text.length; index++) signature = (signature * 31 + text.charCodeAt(index)) | 0;
        if (isProse && text.length < 50 && LOADING_TEXT.test(text))
          showsSpinner ||= node.parentElement ? isVisible(node.parentElement) : true;
        else if (isProse) prose += text.length;
      } else if (node.nodeType === Node.ELEMENT_NODE) {
        const element = node as Element;
        const tag = element.localName;
        if (WITHOUT_TEXT.test(tag)) continue;
        if (!showsSpinner && !inBoilerplate && tag !== 'img' && element.hasAttributes()) {
          const saysBusy = element.getAttribute('aria-busy') === 'true';
          const isIndicator =
            element.getAttribute('role') === 'progressbar'
              ? !element.hasAttribute('aria-valuenow')
              : LOADING_NAME.test(element.getAttribute('class') ?? '');
          showsSpinner =
            (saysBusy || (isIndicator && (element.textContent ?? '').trim().length < 50)) && isVisible(element);
        }
        for (const root of [element, element.shadowRoot, (element as HTMLIFrameElement).contentDocument?.body]) {
          if (root) stack.push([root, inBoilerplate || BOILERPLATE.test(tag), isProse && !NOT_PROSE.test(tag)]);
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
    writers,
    refreshIn: refresh ? Number(refresh[1]) * 1000 : null,
    size,
    prose,
    signature,
    showsSpinner,
    needsWindow: hasScripts && (ask('needs-window') !== false || document.querySelector('iframe, frame') !== null),
    hasEmptyMount:
      mount !== null &&
      prose < 200 &&
      !mount.shadowRoot &&
      !mount.querySelector('img, iframe, canvas') &&
      !mount.textContent?.trim() &&
      ![...mount.querySelectorAll('*')].some((inner) => inner.shadowRoot),
  };
}

/** Returns null if the selector is invalid. */
export function hasMatch({ elements }: Toolkit, selector: string): boolean | null {
  try {
    return elements().some((element) => element.matches(selector));
  } catch {
    return null;
  }
}

/** The page may have tampered with the report, which is then missing. */
export function readState({ ask }: Toolkit): StateReport | null {
  const report = ask<StateReport>('state');
  const lists = [
    report?.clockReads,
    report?.readHeaders,
    report?.impliedHeaders,
    report?.cookieWrites,
    report?.storedValues,
    report?.messagesFrom,
  ];
  const isValid = lists.every((list) => Array.isArray(list) && list.every((item) => typeof item === 'string'));
  return report && isValid ? report : null;
}
