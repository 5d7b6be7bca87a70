import type { ChangeMessage, HealthMessage } from '../model/messages.js';
import { Repository } from './database.js';
import { pack, unpack } from './packing.js';

export interface Notification {
  readonly id: number;
  readonly message: ChangeMessage | HealthMessage;
}

/** The notifications that their receivers have not yet accepted. Each is written in its change's transaction. */
export class Outbox extends Repository {
  add(receiver: string, message: Notification['message'], changeId: number | null = null): void {
    this.db.put('outbox', { receiver, message: pack(message), changeId });
  }

  /** Sets some fields of a change's messages that still wait. */
  amend(changeId: number, fields: Partial<ChangeMessage>): void {
    const sql = 'SELECT id, message FROM outbox WHERE change_id = ?';
    for (const { id, message } of this.db.all<{ id: number; message: Uint8Array }>(sql, changeId))
      this.db.update('outbox', id, { message: pack({ ...unpack<ChangeMessage>(message), ...fields }) });
  }

  /** Oldest first. */
  waiting(receiver: string, most: number): Notification[] {
    const sql = 'SELECT id, message FROM outbox WHERE receiver = ? ORDER BY id LIMIT ?';
    const rows = this.db.all<{ id: number; message: Uint8Array }>(sql, receiver, most);
    return rows.map(({ id, message }) => ({ id, message: unpack(message) }));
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
