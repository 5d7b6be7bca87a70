import type { ChangeMessage } from '../model/messages.js';
import type { Database } from './database.js';
import { pack, unpack } from './packing.js';

export interface Notification {
  readonly id: number;
  readonly message: ChangeMessage;
}

/** The notifications that their receivers have not yet accepted. Each is written in its change's transaction. */
export class Outbox {
  constructor(private readonly db: Database) {}

  add(receiver: string, message: ChangeMessage): void {
    this.db.run('INSERT INTO outbox (receiver, message) VALUES (?, ?)', receiver, pack(message));
  }

  /** Oldest first. */
  waiting(receiver: string, most: number): Notification[] {
    return this.db
      .all<{ id: number; message: Uint8Array }>(
        'SELECT id, message FROM outbox WHERE receiver = ? ORDER BY id LIMIT ?',
        receiver,
        most,
      )
      .map(({ id, message }) => ({ id, message: unpack(message) }));
  }

  removeUpTo(receiver: string, id: number): void {
    this.db.run('DELETE FROM outbox WHERE receiver = ? AND id <= ?', receiver, id);
  }

  readdress(from: string, to: string): void {
    this.db.run('UPDATE outbox SET receiver = ? WHERE receiver = ?', to, from);
  }

  counts(): { receiver: string; count: number }[] {
    return this.db.all('SELECT receiver, count(*) AS count FROM outbox GROUP BY receiver');
  }
}
