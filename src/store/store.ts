import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { FreshetError } from '../model/errors.js';
import { Catalogue } from './catalogue.js';
import { Changes } from './changes.js';
import { Database, Repository } from './database.js';
import { Excerpts } from './excerpts.js';
import { makeFolder } from './files.js';
import { Hints } from './hints.js';
import { Histories } from './histories.js';
import { Holders } from './holders.js';
import { Hosts } from './hosts.js';
import { Lessons } from './lessons.js';
import { Links } from './links.js';
import { LostRules } from './lost-rules.js';
import { EMPTIES_SEARCH, MIGRATIONS } from './migrations.js';
import { Notes } from './notes.js';
import { Outbox } from './outbox.js';
import { PageInputs } from './page-inputs.js';
import { Pages } from './pages.js';
import { Progress } from './progress.js';
import { Purge } from './purge.js';
import { Ranks } from './ranks.js';
import { Samples } from './samples.js';
import { Schedule } from './schedule.js';
import { SearchIndex } from './search-index.js';
import { SettingsFile } from './settings-file.js';
import { SiteHealthRows } from './site-health.js';
import { Snapshots } from './snapshots.js';
import { Sources } from './sources.js';
import { Stats } from './stats.js';
import { explainStorageError } from './storage-error.js';
import { Sweeps } from './sweeps.js';
import { Templates } from './templates.js';
import { Parameters, Shapes } from './url-evidence.js';
import { Versions } from './versions.js';
import { VisitRows } from './visits.js';
import { WatchRows } from './watches.js';
import { lockForWriting } from './writer-lock.js';

export const DATABASE_FILE = 'freshet.db';
/** Some file systems round a file's time to two seconds. */
const FILE_TIME_STEP = 2000;

/** The part of the store that some code uses. Only what opens or closes a storage takes the whole. */
export type Tables<Names extends keyof Store> = Pick<Store, Names>;

/** A storage folder's database. There is one writer at a time, and any number of readers beside it. */
export class Store extends Repository {
  readonly hosts = new Hosts(this.db);
  readonly pages = new Pages(this.db);
  readonly holders = new Holders(this.db);
  readonly watches = new WatchRows(this.db, this.holders);
  readonly schedule = new Schedule(this.db);
  readonly links = new Links(this.db);
  readonly sources = new Sources(this.db);
  readonly sweeps = new Sweeps(this.db);
  readonly excerpts = new Excerpts(this.db);
  readonly search = new SearchIndex(this.db);
  readonly versions = new Versions(this.db, this.search);
  readonly ranks = new Ranks(this.db);
  readonly hints = new Hints(this.db);
  readonly inputs = new PageInputs(this.db);
  readonly lessons = new Lessons(this.db);
  readonly samples = new Samples(this.db);
  readonly catalogue = new Catalogue(this.db);
  readonly outbox = new Outbox(this.db);
  readonly snapshots = new Snapshots(this.db);
  readonly histories = new Histories(this.db, this.snapshots);
  readonly lostRules = new LostRules(this.db);
  readonly templates = new Templates(this.db);
  readonly visits = new VisitRows(this.db);
  readonly changes = new Changes(this.db, this.watches);
  readonly parameters = new Parameters(this.db);
  readonly shapes = new Shapes(this.db);
  readonly stats = new Stats(this.db);
  readonly notes = new Notes(this.db);
  readonly progress = new Progress(this.db);
  readonly health = new SiteHealthRows(this.db);
  readonly purge = new Purge(this.db);
  readonly settings: SettingsFile;

  private constructor(
    readonly folder: string,
    db: Database,
    private readonly unlock?: () => void,
  ) {
    super(db);
    this.settings = new SettingsFile(folder);
  }

  static exists(folder: string): boolean {
    return existsSync(join(folder, DATABASE_FILE));
  }

  /** Differs once the database has been written. Undefined just after a write, when the next might get the same time. */
  static stamp(folder: string): string | undefined {
    if (!Store.exists(folder)) return undefined;
    const files = ['', '-wal'].map((end) => statSync(join(folder, DATABASE_FILE + end), { throwIfNoEntry: false }));
    // A reader may create an empty log, which changes nothing.
    const written = files.flatMap((file) => (file?.size ? file : []));
    if (written.some(({ mtimeMs }) => Math.abs(Date.now() - mtimeMs) < FILE_TIME_STEP)) return undefined;
    return written.map(({ ino, size, mtimeMs }) => `${ino} ${size} ${mtimeMs}`).join();
  }

  /** Creates the storage if there is none. */
  static openForWriting(folder: string): Store {
    let unlock: (() => void) | undefined;
    let db: Database | undefined;
    try {
      makeFolder(folder);
      unlock = lockForWriting(folder);
      db = new Database(join(folder, DATABASE_FILE), { readOnly: false });
      const versions = new Versions(db, new SearchIndex(db));
      db.migrate(MIGRATIONS, (version) => version === EMPTIES_SEARCH && versions.indexAll());
      return new Store(folder, db, unlock);
    } catch (error) {
      db?.close();
      unlock?.();
      throw explainStorageError(error, folder);
    }
  }

  static openForReading(folder: string): Store {
    if (!Store.exists(folder)) throw new NoCrawlError(folder);
    let db: Database | undefined;
    try {
      db = new Database(join(folder, DATABASE_FILE), { readOnly: true });
      const version = db.schemaVersion();
      if (version === 0) throw new NoCrawlError(folder);
      if (version < MIGRATIONS.length) Store.openForWriting(folder).close();
      return new Store(folder, db);
    } catch (error) {
      db?.close();
      throw explainStorageError(error, folder);
    }
  }

  get hasRolledBack(): boolean {
    return this.db.hasRolledBack;
  }

  transaction<Result>(work: () => Result): Result {
    return this.db.transaction(work);
  }

  close(): void {
    this.db.close();
    this.unlock?.();
  }
}

export class NoCrawlError extends FreshetError {
  constructor(folder: string) {
    super(
      'failure',
      `There is no crawl in ${folder}; start one with "freshet crawl URL", or name another folder with --storage.`,
    );
  }
}
