/** The names under which single values are kept. They are part of the storage's format, so add but never rename. */
export type NoteName =
  // What a run last acted on; see `Store.whenChanged`.
  | 'scope'
  | 'floor'
  | 'private'
  | 'traps'
  | 'budget'
  | 'schedule'
  | 'receivers'
  // What a run leaves for the next, and for queries.
  | 'run'
  | 'own strategy'
  | 'ranked links'
  | 'ledger'
  | 'recoveries'
  | 'depths are stale';
