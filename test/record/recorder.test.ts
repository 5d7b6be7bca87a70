import { expect, test } from 'vitest';
import { Recorder } from '../../src/record/recorder.js';

const urlOf = (id) => `https://site.test/${id}`;

/** A recorder that only notes which pages each commit holds. */
function notingRecorder() {
  const commits = [];
  const store = {
    pages: { get: (id) => ({ id, url: urlOf(id) }) },
    transaction: (work) => commits.push([]) && work(),
  };
  const log = { add: ({ id }) => commits.at(-1).push(id) && { url: urlOf(id) } };
  const recorder = new Recorder({ store, log, inputs: { keep() {} }, sources: { sawPage() {} } });
  const found = (id, via) =>
    recorder.found({ page: { id } }, { extracted: { kind: 'gone', via, address: { url: urlOf(id) } } });
  return { found, commits };
}

test('visits that end together share a commit, and each gets its own event', async () => {
  const { found, commits } = notingRecorder();
  const events = await Promise.all([found(1, 'render'), found(2, 'render')]);
  expect(events).toEqual([[{ url: urlOf(1) }], [{ url: urlOf(2) }]]);
  expect(commits).toEqual([[1, 2]]);
});
