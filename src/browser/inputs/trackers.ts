import { AD_HOST } from '../../content/regions/vocabulary.js';

const ANALYTICS_HOST =
  /^(https?|wss?):\/\/([^/]+\.)?(google-analytics\.com|analytics\.google\.com|googletagmanager\.com|segment\.(io|com)|sentry\.io|hotjar\.(com|io)|clarity\.ms|plausible\.io|mixpanel\.com|amplitude\.com|posthog\.com|cloudflareinsights\.com|nr-data\.net|facebook\.net|hm\.baidu\.com|mc\.yandex\.ru)\//;

/** Ad and analytics hosts bring no content, and requesting them again would count as a page view. */
export function isTracker(url: string): boolean {
  return AD_HOST.test(url) || ANALYTICS_HOST.test(url);
}
