import { DAY } from '../../dist/model/duration.js';
import { POLICIES } from '../../dist/revisit/policies.js';

/** The processor time and memory that a policy takes to learn some pages, and one revisit to each. Needs --expose-gc. */
export function policyCost(name, pages) {
  const used = () => {
    globalThis.gc();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return heapUsed + arrayBuffers;
  };
  const [before, start] = [used(), process.cpuUsage()];
  const policy = POLICIES[name]({
    period: () => DAY,
    urlOf: (page) => `https://site${page % 100}.test/part${page % 97}/page${page}`,
    historyOf: () => [],
    importanceOf: () => 1,
    sizeOf: (page) => 500 + (page % 5000),
  });
  for (let page = 0; page < pages; page++) policy.joined(page);
  for (let page = 0; page < pages; page++)
    policy.observed(page, { at: DAY * (1 + page / pages), interval: DAY, changed: page % 53 === 0 });
  const seconds = process.cpuUsage(start).user / 1e6;
  // The policy is returned so that it is still alive when it is weighed.
  return { seconds, megabytes: (used() - before) / 1e6, policy };
}
