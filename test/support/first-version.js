import { extractorKey } from '../../dist/content/extractor-key.js';
import { NO_RULES } from '../../dist/model/rules.js';
import { pack } from '../../dist/store/packing.js';

/** Stores one paragraph as a page's first version, with the snapshot that a visit would leave. */
export function putFirstVersion(store, id, { title, text, seenAt }) {
  const content = { title, blocks: [{ kind: 'paragraph', markdown: text, text }] };
  // Under any other key, each reader would extract the page again, as it does after a change of rules.
  store.versions.put(id, { number: 1, seenAt, extractor: extractorKey(NO_RULES), content });
  store.snapshots.start(id, { packed: pack({ title, body: { tag: 'body', children: [text] }, failedInputs: [] }) });
}
