/**
 * The mean of some figure in each group of pages. Every group counts one further page with the mean of all,
 * so one page moves its group only half way, and a group with no pages is average.
 */
export class GroupMeans {
  private counts: Int32Array;
  private sums: Float32Array;
  private count = 0;
  private sum = 0;

  /** Groups are numbered from 1. A page in group 0 counts only toward the mean of all. */
  constructor(groups = 0) {
    this.counts = new Int32Array(groups + 1);
    this.sums = new Float32Array(groups + 1);
  }

  add(group: number, value: number): void {
    this.count++;
    this.sum += value;
    if (group === 0) return;
    this.counts[group] = (this.counts[group] as number) + 1;
    this.sums[group] = (this.sums[group] as number) + value;
  }

  /** How far a group's mean lies above the mean of all. */
  leadOf(group: number): number {
    const count = group < this.counts.length ? (this.counts[group] as number) : 0;
    return count === 0 ? 0 : ((this.sums[group] as number) - (count * this.sum) / this.count) / (count + 1);
  }
}
