import type { ChangeMessage, HealthMessage } from '../model/messages.js';
import { Repository } from './database.js';
import { pack, unpack } from './packing.js';

export interface Notification {
  readonly id: number;
  readonly message: ChangeMessage | HealthMessage;
}

/** A receiver's key, the name that people know it by, and what it answered. */
interface Fault {
  readonly receiver: string;
  readonly name: string;
  readonly reason: string;
}

/** A receiver whose latest try failed. */
export interface Failing extends Fault {
  /** In a row, over all runs. */
  readonly failures: number;
  /** It has asked to be left alone until then. */
  readonly notBefore: number;
}

/** What one receiver has refused for one reason. `at` and `message` are the latest. */
export interface SetAside extends Fault {
  readonly count: number;
  readonly at: number;
  readonly message: Notification['message'];
}

const FAILING = 'SELECT receiver, name, reason, failures, not_before AS notBefore FROM failing_receivers';
const AMONG_IDS = 'id IN (SELECT value FROM json_each(?))';

/** The notifications that their receivers have not yet accepted. Each is written in its change's transaction. */
export class Outbox extends Repository {
  /** With a `digest` period, it is held until `release` lets it go. */
  add(
    receiver: string,
    message: Notification['message'],
    queuedAt: number,
    digest = 0,
    changeId: number | null = null,
  ): void {
    this.db.put('outbox', { receiver, message: pack(message), queuedAt, digest, changeId });
  }

  /** Whether a receiver has been sent a group's edit, and no more of it waits. */
  hasTold(receiver: string, group: string): boolean {
    const sql = `SELECT 1 FROM told_groups WHERE receiver = ? AND edit_group = ?
      AND outbox_id NOT IN (SELECT id FROM outbox WHERE id = outbox_id UNION SELECT id FROM set_aside WHERE id = outbox_id)`;
    return this.db.has(sql, receiver, group);
  }

  /** Notes the notification that has just been added as its group's latest. */
  noteGroup(receiver: string, group: string): void {
    this.db.run('INSERT OR REPLACE INTO told_groups SELECT ?, ?, max(id) FROM outbox', receiver, group);
  }

  /** Sets some fields of a change's messages that still wait. */
  amend(changeId: number, fields: Partial<ChangeMessage>): void {
    const sql = 'SELECT id, message FROM outbox WHERE change_id = ?';
    for (const { id, message } of this.db.all<{ id: number; message: Uint8Array }>(sql, changeId))
      this.db.update('outbox', id, { message: pack({ ...unpack<ChangeMessage>(message), ...fields }) });
  }

  /** Those that are not held for a digest, oldest first. */
  waiting(receiver: string, most: number): Notification[] {
    const sql = 'SELECT id, message FROM outbox WHERE receiver = ? AND digest = 0 ORDER BY id LIMIT ?';
    const rows = this.db.all<{ id: number; message: Uint8Array }>(sql, receiver, most);
    return rows.map(({ id, message }) => ({ id, message: unpack(message) }));
  }

  /** For each digest period that holds something, when its oldest notification came. */
  digests(receiver: string): { digest: number; since: number }[] {
    const sql = 'SELECT digest, min(queued_at) AS since FROM outbox WHERE receiver = ? AND digest > 0 GROUP BY digest';
    return this.db.all(sql, receiver);
  }

  release(receiver: string, digest: number): void {
    this.db.run('UPDATE outbox SET digest = 0 WHERE receiver = ? AND digest = ?', receiver, digest);
  }

  /** The receiver has accepted these, so it is not failing. */
  delivered(receiver: string, ids: readonly number[]): void {
    this.db.transaction(() => {
      this.db.run(`DELETE FROM outbox WHERE ${AMONG_IDS}`, JSON.stringify(ids));
      this.db.run('DELETE FROM failing_receivers WHERE receiver = ?', receiver);
    });
  }

  setAside({ receiver, name, reason }: Fault, ids: readonly number[], at: number): void {
    this.db.transaction(() => {
      const sql = `INSERT INTO set_aside SELECT id, receiver, message, ?, ?, ? FROM outbox WHERE ${AMONG_IDS}`;
      this.db.run(sql, name, reason, at, JSON.stringify(ids));
      this.delivered(receiver, ids);
    });
  }

  /** Newest first. */
  allSetAside(): SetAside[] {
    // Beside max(), SQLite takes the other columns from the row that has the maximum.
    const rows = this.db.all<Omit<SetAside, 'message'> & { message: Uint8Array }>(
      `SELECT receiver, name, reason, count(*) AS count, max(at) AS at, message FROM set_aside
       GROUP BY receiver, reason ORDER BY at DESC`,
    );
    return rows.map((row) => ({ ...row, message: unpack(row.message) }));
  }

  dropSetAsideBefore(time: number): void {
    this.db.run('DELETE FROM set_aside WHERE at < ?', time);
  }

  failed(failing: Failing): void {
    this.db.put('failing_receivers', { ...failing });
  }

  failing(receiver: string): Failing | undefined {
    return this.db.get(`${FAILING} WHERE receiver = ?`, receiver);
  }

  allFailing(): Failing[] {
    return this.db.all(`${FAILING} ORDER BY name`);
  }

  /** The new receiver also gets a try at what the old one refused. */
  readdress(from: string, to: string): void {
    const sql = 'INSERT INTO outbox (id, receiver, message) SELECT id, ?, message FROM set_aside WHERE receiver = ?';
    this.db.run(sql, to, from);
    this.db.run('UPDATE outbox SET receiver = ? WHERE receiver = ?', to, from);
    this.forget(from);
  }

  forget(receiver: string): void {
    for (const table of ['outbox', 'set_aside', 'told_groups', 'failing_receivers'])
      this.db.run(`DELETE FROM ${table} WHERE receiver = ?`, receiver);
  }

  /** Those of which anything is stored. */
  receivers(): string[] {
    return this.db.column(
      'SELECT receiver FROM outbox UNION SELECT receiver FROM set_aside UNION SELECT receiver FROM failing_receivers',
    );
  }

  total(): number {
    return this.db.value('SELECT count(*) FROM outbox');
  }

  counts(): { receiver: string; count: number }[] {
    return this.db.all('SELECT receiver, count(*) AS count FROM outbox GROUP BY receiver');
  }
}
