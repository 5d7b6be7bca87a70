import { BACKGROUND } from './background.js';
import { DOCUMENTS } from './documents.js';
import { REQUESTS } from './requests.js';
import { STATE } from './state.js';

/**
 * The ways in which a page can get the one sentence that is edited. A channel's parts are functions of its page:
 *
 * - `head`, `body`, `after`, `script` and `headers` go into the document, whose scripts may call those of ../markup.ts.
 * - `routes` are served under the page's own folder, `at`, where '' replaces its document. `upgrade` answers its socket.
 * - `onHome` is a promise that the home page awaits, before any other page is visited.
 *
 * A channel that cannot carry any sentence names its own two `facts`. Its `traits` say what else fits it:
 *
 * - `json`: it hands `page.data()` to `draw`.
 * - `get`: it asks through `get` or `getText`.
 * - `routable`: it needs only a script, so it can be a route of an app.
 * - `seed`: it is given as a seed, besides being linked.
 * - `renders`: nobody expects a shortcut to serve it.
 */
export const CHANNELS = [...REQUESTS, ...DOCUMENTS, ...BACKGROUND, ...STATE];
