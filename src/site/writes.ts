import { isSignOutUrl } from './sign-out.js';

const ACTION_LABEL =
  /^[^\p{L}]*((delete|remove|destroy|trash|mark (all|as)|discard|erase|unsubscribe|subscribe|deactivate|revoke|reset|cancel|submit|send|save|publish|confirm|buy|pay|purchase|checkout|add to|place order|accept|allow|agree|löschen|supprimer|eliminar)\b.{0,30}|🗑.*|(删除|提交|发送|购买|支付|保存|削除).{0,10})$/iu;
const ACTION_URL =
  /[/=](del|(delete|remove|destroy)(_\w+)?|mark(_\w+)?_read|unsubscribe|deactivate|revoke|(up|down)?vote|like|follow|buy|add[-_]?to[-_]?cart|cart\/add)(\.\w+)?($|[/?&#=])/i;

/** Whether a label names an action, such as deleting or buying. */
export function isActionLabel(label: string): boolean {
  return ACTION_LABEL.test(label);
}

/** Some sites change their state on a plain GET. */
export function isActionUrl(url: string): boolean {
  const parsed = URL.parse(url);
  if (!parsed) return false;
  const words = (parsed.pathname + parsed.search).replace(/([a-z])(?=[A-Z])/g, '$1_');
  return ACTION_URL.test(words) || isSignOutUrl(url, true);
}

/** Whether a request may change something on the server. A GraphQL query does not, though it is posted. */
export function isWrite({ method, url, postData }: { method: string; url: string; postData?: string }): boolean {
  if (/^(GET|HEAD|OPTIONS)$/.test(method)) return isActionUrl(url);
  try {
    const { query } = JSON.parse(postData ?? '') as { query?: string };
    return method !== 'POST' || !/^\s*(query\b[^{]*)?\{/.test(query ?? '') || /\bmutation\b/.test(query ?? '');
  } catch {
    return true;
  }
}

/** Whether a request that a plain load made may be made again without the browser. A render would repeat it too. */
export function mayRepeat(method: string, body = ''): boolean {
  return /^(GET|HEAD)$/.test(method) || (method === 'POST' && !/(^|\W|\\n)mutation(\W|$)/.test(body));
}
