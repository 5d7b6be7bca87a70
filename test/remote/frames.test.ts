import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NO_RULES } from '../../src/model/rules.js';
import { readPage } from '../../src/reading/tasks.js';
import { decode, encode } from '../../src/remote/frames.js';
import { Rpc } from '../../src/remote/rpc.js';
import { fromSentPage, toSentPage } from '../../src/remote/sent-page.js';
import { h } from '../support/snapshot.js';

test('a message of any size arrives as it was sent, with its attachments', () => {
  const anyText = fc.tuple(fc.string({ unit: 'binary' }), fc.nat(500)).map(([text, times]) => text.repeat(times));
  fc.assert(
    fc.property(anyText, fc.array(fc.uint8Array(), { maxLength: 3 }), (text, attachments) => {
      expect({ attachments: [], ...decode(encode({ text, attachments })) }).toEqual({ text, attachments });
    }),
  );
});

test("a member's card is plain JSON, so that another version can read it", () => {
  const message = {
    card: { id: crypto.randomUUID(), role: 'worker', name: 'h'.repeat(255), version: '1.0.0', tabs: 4 },
  };
  expect(JSON.parse(encode(message))).toEqual(message);
});

test('a frame that is cut off is refused', () => {
  expect(() => decode(encode({ attachments: [new Uint8Array(9)] }).subarray(0, -1))).toThrow('cut off');
});

test('an extracted page crosses whole, in a fraction of its size', async () => {
  const paragraphs = Array.from({ length: 300 }, (_, number) =>
    h('p', `Tea number ${number} is called 茶, and is steamed.`),
  );
  const body = h('body', h('main', h('h1', 'Tea'), ...paragraphs));
  const snapshot = {
    url: 'https://site.test/',
    status: 200,
    title: 'Tea',
    directives: [],
    failedInputs: [],
    links: [],
    body,
  };
  const page = { kind: 'page', via: 'render', ...readPage(snapshot, NO_RULES) };
  const [frames, received] = [[], []];
  const worker = new Rpc('worker', {}, async (_, message) => frames.push(encode(message)) > 0);
  const coordinator = new Rpc('coordinator', { finishRead: (_, __, ...sent) => received.push(fromSentPage(...sent)) });
  await worker.notify('coordinator', 'finishRead', 1, ...toSentPage(page));
  await coordinator.receive(decode(frames[0]));

  const { packedContent, packedSnapshot } = page.extraction;
  const packed = { packedContent: new Uint8Array(packedContent), packedSnapshot: new Uint8Array(packedSnapshot) };
  expect(received).toEqual([{ ...page, extraction: { ...page.extraction, ...packed } }]);
  expect(frames[0].length).toBeLessThan(JSON.stringify(snapshot).length / 3);
});
