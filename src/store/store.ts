import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { FreshetError } from '../model/errors.js';
import { Catalogue } from './catalogue.js';
import { Changes } from './changes.js';
import { Database } from './database.js';
import { Excerpts } from './excerpts.js';
import { makeFolder } from './files.js';
import { Hints } from './hints.js';
import { Hosts } from './hosts.js';
import { Lessons } from './lessons.js';
import { Links } from './links.js';
import { MIGRATIONS } from './migrations.js';
import { Notes } from './notes.js';
import { Outbox } from './outbox.js';
import { PageInputs } from './page-inputs.js';
import { Pages } from './pages.js';
import { Parameters } from './parameters.js';
import { Progress } from './progress.js';
import { Ranks } from './ranks.js';
import { Samples } from './samples.js';
import { Schedule } from './schedule.js';
import { SearchIndex } from './search-index.js';
import { Shapes } from './shapes.js';
import { Snapshots } from './snapshots.js';
import { Sources } from './sources.js';
import { Stats } from './stats.js';
import { explainStorageError } from './storage-error.js';
import { Sweeps } from './sweeps.js';
import { Templates } from './templates.js';
import { Versions } from './versions.js';
import { Visits } from './visits.js';
import { lockForWriting } from './writer-lock.js';

const DATABASE_FILE = 'freshet.db';
/** Some file systems round a file's time to two seconds. */
const FILE_TIME_STEP = 2000;

/** The part of the store that some code uses. Only what opens or closes a storage takes the whole. */
export type Tables<Names extends keyof Store> = Pick<Store, Names>;

/** A storage folder's database. There is one writer at a time, and any number of readers beside it. */
export class Store {
  readonly hosts: Hosts;
  readonly pages: Pages;
  readonly schedule: Schedule;
  readonly links: Links;
  readonly sources: Sources;
  readonly sweeps: Sweeps;
  readonly excerpts: Excerpts;
  readonly versions: Versions;
  readonly snapshots: Snapshots;
  readonly templates: Templates;
  readonly visits: Visits;
  readonly changes: Changes;
  readonly parameters: Parameters;
  readonly shapes: Shapes;
  readonly stats: Stats;
  readonly search: SearchIndex;
  readonly ranks: Ranks;
  readonly hints: Hints;
  readonly outbox: Outbox;
  readonly inputs: PageInputs;
  readonly lessons: Lessons;
  readonly samples: Samples;
  readonly catalogue: Catalogue;
  readonly notes: Notes;
  readonly progress: Progress;

  private constructor(
    readonly folder: string,
    private readonly db: Database,
    private readonly unlock?: () => void,
  ) {
    this.hosts = new Hosts(db);
    this.pages = new Pages(db);
    this.schedule = new Schedule(db);
    this.links = new Links(db);
    this.sources = new Sources(db);
    this.sweeps = new Sweeps(db);
    this.excerpts = new Excerpts(db);
    this.search = new SearchIndex(db);
    this.versions = new Versions(db, this.search);
    this.ranks = new Ranks(db);
    this.hints = new Hints(db);
    this.inputs = new PageInputs(db);
    this.lessons = new Lessons(db);
    this.samples = new Samples(db);
    this.catalogue = new Catalogue(db);
    this.outbox = new Outbox(db);
    this.snapshots = new Snapshots(db);
    this.templates = new Templates(db);
    this.visits = new Visits(db);
    this.changes = new Changes(db);
    this.parameters = new Parameters(db);
    this.shapes = new Shapes(db);
    this.stats = new Stats(db);
    this.notes = new Notes(db);
    this.progress = new Progress(db);
  }

  static exists(folder: string): boolean {
    return existsSync(join(folder, DATABASE_FILE));
  }

  /** Differs once the database has been written. Undefined just after a write, when the next might get the same time. */
  static stamp(folder: string): string | undefined {
    if (!Store.exists(folder)) return undefined;
    const files = ['', '-wal'].map((end) => statSync(join(folder, DATABASE_FILE + end), { throwIfNoEntry: false }));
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
      db.migrate();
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
