// These are stored in diffs, so fields may be added but never renamed.

/** One card, row, list entry or dated section. */
export interface Item {
  readonly title: string;
  readonly url: string | null;
  readonly text: string;
}

export interface ItemChanges {
  readonly added: readonly Item[];
  readonly removed: readonly Item[];
  readonly changed: readonly { readonly before: Item; readonly after: Item }[];
  /** Those that new items pushed off the end of a list of fixed length, if any. They are not among the `removed`. */
  readonly displaced?: readonly Item[];
}
