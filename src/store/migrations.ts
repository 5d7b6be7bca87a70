/** The latest step that leaves the search index empty. */
export const EMPTIES_SEARCH = 3;

/**
 * The schema, one step for each version; SQLite's `user_version` counts the steps taken.
 * A released step is never edited. Times are milliseconds since 1970, and a BLOB is deflated JSON.
 */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE hosts (
    id INTEGER PRIMARY KEY,
    host TEXT NOT NULL UNIQUE,
    site TEXT NOT NULL,
    is_private INTEGER NOT NULL DEFAULT 0, -- and was let in as such, so that it vouches for what it leads to
    not_before INTEGER NOT NULL DEFAULT 0, -- from Retry-After
    trouble TEXT -- why the host was last given up, until it answers again
  );
  CREATE INDEX hosts_by_site ON hosts (site);

  CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    request_url TEXT, -- where the link spelt it otherwise
    host_id INTEGER NOT NULL REFERENCES hosts,
    is_seed INTEGER NOT NULL DEFAULT 0,
    is_vouched INTEGER NOT NULL DEFAULT 0, -- it may be on a private address
    found_on INTEGER REFERENCES pages,
    depth INTEGER NOT NULL, -- a billion more if only a sitemap or feed leads there
    state TEXT NOT NULL,
    skip_reason TEXT,
    detail TEXT, -- more about a state that is not ok
    last_error TEXT,
    same_as INTEGER REFERENCES pages, -- the target of a redirect, or the original of a duplicate
    http_status INTEGER,
    title TEXT,
    version INTEGER NOT NULL DEFAULT 0,
    fingerprint TEXT, -- of a file's bytes, or of a page's URL stem and content
    visit_order INTEGER,
    visited_at INTEGER,
    checked_at INTEGER, -- the last visit that did not fail
    changed_at INTEGER,
    next_visit_at INTEGER, -- null unless the page is watched
    change_rate REAL, -- for each millisecond
    part REAL, -- 1 if it counts as a whole page in the budget
    weight REAL,
    plan_cause TEXT
  );
  -- Of skipped pages alone, or every visit would write two more pages of the file.
  CREATE INDEX pages_skipped ON pages (host_id, skip_reason) WHERE state = 'skipped';
  CREATE INDEX pages_by_order ON pages (visit_order) WHERE visit_order IS NOT NULL;
  CREATE INDEX pages_by_next_visit ON pages (next_visit_at) WHERE next_visit_at IS NOT NULL;
  CREATE INDEX pages_due_by_rule ON pages (next_visit_at) WHERE plan_cause = 'greatest';
  CREATE INDEX pages_by_fingerprint ON pages (fingerprint) WHERE fingerprint IS NOT NULL;

  -- One row a page, not one a link: the links are only ever read together.
  -- The page is not the row's id, so that rows are appended in the order of the crawl, and replayed in it.
  CREATE TABLE links (
    page_id INTEGER NOT NULL UNIQUE REFERENCES pages,
    targets TEXT NOT NULL, -- a JSON list of page ids, in document order
    followed INTEGER NOT NULL,
    texts TEXT NOT NULL -- a JSON list of their anchor texts
  );

  CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE, -- for a range, the seed with its brackets
    kind TEXT NOT NULL,
    host_id INTEGER NOT NULL REFERENCES hosts,
    is_guess INTEGER NOT NULL,
    is_seed INTEGER NOT NULL,
    is_vouched INTEGER NOT NULL,
    nesting INTEGER NOT NULL,
    is_due INTEGER NOT NULL DEFAULT 1,
    round INTEGER NOT NULL DEFAULT 0, -- when it, or the source at the top of its indexes, last fell due
    read_at INTEGER,
    has_failed INTEGER NOT NULL DEFAULT 0 -- in a way that another try may mend
  );
  CREATE INDEX sources_by_host ON sources (host_id, kind);
  CREATE INDEX sources_by_age ON sources (read_at) WHERE nesting = 0;
  CREATE INDEX sources_due ON sources (read_at) WHERE is_due;

  CREATE TABLE sweeps (
    id INTEGER PRIMARY KEY,
    page_id INTEGER NOT NULL UNIQUE REFERENCES pages,
    source_id INTEGER NOT NULL REFERENCES sources,
    after_visit INTEGER NOT NULL
  );

  CREATE TABLE excerpts (
    url TEXT PRIMARY KEY,
    text BLOB NOT NULL
  );

  CREATE TABLE versions (
    page_id INTEGER NOT NULL REFERENCES pages,
    number INTEGER NOT NULL,
    seen_at INTEGER NOT NULL,
    extractor TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (page_id, number)
  );

  -- The latest snapshot that read as the latest version, to be read again under other rules.
  CREATE TABLE snapshots (
    page_id INTEGER PRIMARY KEY REFERENCES pages,
    harmless_faults TEXT NOT NULL DEFAULT '[]', -- a JSON list of endpoints that failed while the page read as this version
    noise TEXT NOT NULL, -- JSON
    page_hash TEXT NOT NULL, -- of all its text and targets
    snapshot BLOB NOT NULL
  );

  -- The margins of each page. One that stands under several headlines moves to repeated_margins.
  CREATE TABLE margins (
    page_id INTEGER NOT NULL REFERENCES pages,
    hash TEXT NOT NULL,
    host_id INTEGER NOT NULL REFERENCES hosts,
    headline TEXT NOT NULL, -- its hash
    PRIMARY KEY (page_id, hash)
  ) WITHOUT ROWID;
  CREATE INDEX margins_by_hash ON margins (host_id, hash, headline);
  CREATE TABLE repeated_margins (
    host_id INTEGER NOT NULL REFERENCES hosts,
    hash TEXT NOT NULL,
    PRIMARY KEY (host_id, hash)
  ) WITHOUT ROWID;

  CREATE TABLE visits (
    id INTEGER PRIMARY KEY,
    page_id INTEGER NOT NULL REFERENCES pages,
    at INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    via TEXT NOT NULL,
    interval INTEGER -- since the last visit that did not fail; null for a first or a failed visit
  );
  CREATE INDEX visits_by_page ON visits (page_id);

  CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    page_id INTEGER NOT NULL REFERENCES pages,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,
    version INTEGER NOT NULL,
    diff BLOB,
    impact REAL -- on the search results, where that was measured
  );
  CREATE INDEX changes_by_time ON changes (at);
  CREATE INDEX changes_by_page ON changes (page_id);

  CREATE VIRTUAL TABLE search USING fts5(
    title, text, content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
  );

  CREATE TABLE ranks (
    page_id INTEGER PRIMARY KEY REFERENCES pages,
    importance REAL NOT NULL,
    links_in INTEGER NOT NULL,
    links_out INTEGER NOT NULL,
    first_importance REAL NOT NULL,
    first_links_in INTEGER NOT NULL,
    first_links_out INTEGER NOT NULL
  );

  -- The date that a sitemap or feed last gave a page, or the script bundle that last drew it.
  CREATE TABLE marks (
    page_id INTEGER NOT NULL REFERENCES pages,
    kind TEXT NOT NULL,
    mark TEXT NOT NULL,
    PRIMARY KEY (page_id, kind)
  ) WITHOUT ROWID;
  CREATE INDEX marks_by_kind ON marks (kind, mark);

  -- A mark has moved since the page's last visit.
  CREATE TABLE hints (
    page_id INTEGER PRIMARY KEY REFERENCES pages,
    host_id INTEGER NOT NULL REFERENCES hosts,
    kind TEXT NOT NULL,
    heeded_at INTEGER
  );
  CREATE INDEX hints_by_host ON hints (host_id, kind, heeded_at);

  CREATE TABLE hint_scores (
    host_id INTEGER NOT NULL REFERENCES hosts,
    kind TEXT NOT NULL,
    hits REAL NOT NULL,
    total REAL NOT NULL,
    PRIMARY KEY (host_id, kind)
  ) WITHOUT ROWID;

  CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    receiver TEXT NOT NULL, -- its kind, a space and its address
    message BLOB NOT NULL
  );
  CREATE INDEX outbox_by_receiver ON outbox (receiver);

  -- How often a query parameter made no difference to a page, and whether it ever made one.
  CREATE TABLE parameters (
    host_id INTEGER NOT NULL REFERENCES hosts,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    duplicates INTEGER NOT NULL DEFAULT 0,
    matters INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (host_id, name, value)
  ) WITHOUT ROWID;

  -- URLs with their numbers or tokens masked, and whether the pages of each keep saying the same.
  CREATE TABLE shapes (
    host_id INTEGER NOT NULL REFERENCES hosts,
    shape TEXT NOT NULL,
    gists TEXT NOT NULL, -- hashes of what the latest said
    repeats INTEGER NOT NULL DEFAULT 0,
    has_varied INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (host_id, shape)
  ) WITHOUT ROWID;

  -- What each page was last drawn from.
  CREATE TABLE inputs (
    page_id INTEGER PRIMARY KEY REFERENCES pages,
    drawn_at INTEGER NOT NULL,
    revalidations INTEGER NOT NULL DEFAULT 0,
    standing TEXT, -- 'routed' or 'in doubt' while no full load has borne a routed first version out
    inputs BLOB NOT NULL
  );
  CREATE INDEX inputs_in_doubt ON inputs (page_id) WHERE standing = 'in doubt';

  CREATE TABLE lessons (
    host_id INTEGER NOT NULL REFERENCES hosts,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (host_id, kind, name)
  ) WITHOUT ROWID;

  CREATE TABLE samples (
    at INTEGER PRIMARY KEY,
    visits INTEGER NOT NULL, -- so far
    freshness REAL
  );

  CREATE TABLE notes (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
  ) WITHOUT ROWID;
  `,
  // Every version keeps its snapshot, and is read under other rules through a view. deltas.ts says what a delta is.
  `
  ALTER TABLE versions ADD COLUMN is_delta INTEGER NOT NULL DEFAULT 0; -- against the next version's content
  ALTER TABLE versions ADD COLUMN selectors TEXT; -- JSON: the content and ignore rules that it was read under
  ALTER TABLE versions ADD COLUMN size TEXT; -- JSON: its characters and images, known without applying any delta
  ALTER TABLE versions ADD COLUMN view_extractor TEXT;
  ALTER TABLE versions ADD COLUMN view BLOB; -- a delta against its content

  -- A latest version without a row has the snapshot in "snapshots". An earlier one without a row is of format 1.
  CREATE TABLE version_snapshots (
    page_id INTEGER NOT NULL REFERENCES pages,
    number INTEGER NOT NULL,
    is_delta INTEGER NOT NULL, -- against the next version's snapshot or, for the latest, the one in "snapshots"
    snapshot BLOB NOT NULL,
    PRIMARY KEY (page_id, number)
  );

  ALTER TABLE snapshots ADD COLUMN capture INTEGER NOT NULL DEFAULT 1; -- the version of the code that took it
  ALTER TABLE snapshots ADD COLUMN rules TEXT; -- a hash of the rules under which it reads as the latest version
  ALTER TABLE snapshots ADD COLUMN wait_for TEXT; -- the selector that its load waited for
  ALTER TABLE snapshots ADD COLUMN last_seen BLOB; -- a delta against it, if a later load differed by noise or too little

  CREATE TABLE lost_rules (
    page_id INTEGER NOT NULL REFERENCES pages,
    field TEXT NOT NULL,
    value TEXT NOT NULL,
    since INTEGER NOT NULL,
    held TEXT NOT NULL, -- the first words of what it used to match
    holds TEXT, -- the first words of what it matches instead
    PRIMARY KEY (page_id, field, value)
  );
  `,
  // Watches. All that is stored so far belongs to the watch "default". Their settings are in settings.json.
  `
  -- A URL's escapes now have one spelling, which normal_url gives. Of the rows that were one page, the one with most
  -- to lose takes that URL. The others become its duplicates, and keep their versions.
  CREATE TEMP TABLE respelt AS
    SELECT id, url AS old, normal, is_seed, first_value(id) OVER (
      PARTITION BY normal ORDER BY state IN ('ok', 'file') DESC, version DESC, state = 'skipped', url = normal DESC, id
    ) AS keeper
    FROM (SELECT *, iif(instr(url, '%'), normal_url(url), url) AS normal FROM pages)
    WHERE normal IN (SELECT normal_url(url) FROM pages WHERE instr(url, '%') AND normal_url(url) != url);
  CREATE UNIQUE INDEX temp.respelt_by_id ON respelt (id);
  UPDATE pages SET request_url = coalesce(request_url, url), url = id WHERE id IN (SELECT id FROM respelt);
  UPDATE pages SET url = iif(own.id = own.keeper, own.normal, iif(own.old = own.normal, kept.old, own.old))
    FROM respelt AS own JOIN respelt AS kept ON kept.id = own.keeper WHERE own.id = pages.id;
  UPDATE pages SET is_seed = 1, depth = 0 WHERE id IN (SELECT keeper FROM respelt WHERE is_seed);
  UPDATE pages SET state = 'skipped', skip_reason = 'duplicate', same_as = keeper, is_seed = 0, detail = NULL,
      last_error = NULL, next_visit_at = NULL, change_rate = NULL, part = NULL, weight = NULL, plan_cause = NULL
    FROM respelt WHERE respelt.id = pages.id AND keeper != pages.id;
  DROP TABLE respelt;
  UPDATE OR IGNORE excerpts SET url = normal_url(url) WHERE instr(url, '%');
  UPDATE OR IGNORE sources SET url = normal_url(url) WHERE instr(url, '%') AND kind != 'range';

  CREATE TABLE watches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    listed_seeds TEXT, -- JSON: its seeds in settings.json, as a run last took them up
    is_first_crawl INTEGER NOT NULL DEFAULT 0
  );
  INSERT INTO watches (id, name) VALUES (1, 'default');

  -- Marks are part of a word. The index keeps no text, so the store fills it again from the versions.
  DROP TABLE search;
  CREATE VIRTUAL TABLE search USING fts5(
    title, text, content = '', contentless_delete = 1,
    tokenize = "porter unicode61 remove_diacritics 0 categories 'L* N* Co M*'"
  );

  CREATE TABLE watch_seeds (
    watch_id INTEGER NOT NULL REFERENCES watches,
    url TEXT NOT NULL,
    kind TEXT NOT NULL, -- 'typed', 'range', or 'redirect' for the target of another seed
    UNIQUE (url, watch_id)
  );
  CREATE INDEX watch_seeds_by_watch ON watch_seeds (watch_id);
  INSERT INTO watch_seeds SELECT 1, url, iif(found_on IS NULL, 'typed', 'redirect') FROM pages WHERE is_seed ORDER BY id;
  INSERT OR IGNORE INTO watch_seeds SELECT 1, url, 'range' FROM sources WHERE kind = 'range' ORDER BY id;

  -- Each set of watches that hold some page. Most pages of a storage share one row.
  CREATE TABLE holders (
    id INTEGER PRIMARY KEY,
    holdings TEXT NOT NULL UNIQUE -- JSON: [watch, depth] pairs; the depth is null unless the watch counts its own
  );
  INSERT INTO holders VALUES (0, '[]'), (1, '[[1,null]]');
  ALTER TABLE pages ADD COLUMN holders INTEGER NOT NULL DEFAULT 1;
  UPDATE pages SET holders = 0 WHERE skip_reason IN ('out-of-scope', 'excluded', 'too-deep', 'nofollow');
  CREATE INDEX pages_by_holders ON pages (holders, next_visit_at);

  CREATE TABLE watch_hosts (
    watch_id INTEGER NOT NULL REFERENCES watches,
    host_id INTEGER NOT NULL REFERENCES hosts,
    PRIMARY KEY (watch_id, host_id)
  ) WITHOUT ROWID;
  INSERT INTO watch_hosts SELECT 1, host_id FROM pages WHERE holders = 1 UNION SELECT 1, host_id FROM sources;

  ALTER TABLE changes ADD COLUMN edit TEXT; -- a hash that is equal for one edit on several pages of a site
  ALTER TABLE changes ADD COLUMN edit_group TEXT;
  ALTER TABLE changes ADD COLUMN moved TEXT; -- for the two changes of a page that moved, the URL of the other
  ALTER TABLE changes ADD COLUMN is_edited INTEGER NOT NULL DEFAULT 0; -- on the way
  ALTER TABLE outbox ADD COLUMN change_id INTEGER;
  CREATE INDEX outbox_by_change ON outbox (change_id) WHERE change_id IS NOT NULL;
  CREATE INDEX changes_by_edit ON changes (edit) WHERE edit IS NOT NULL;
  CREATE INDEX changes_unmoved ON changes (kind) WHERE moved IS NULL AND kind != 'changed';

  CREATE TABLE site_health (
    watch_id INTEGER NOT NULL REFERENCES watches,
    site TEXT NOT NULL,
    state TEXT NOT NULL,
    reason TEXT,
    since INTEGER NOT NULL,
    told TEXT NOT NULL, -- the state that the receivers last heard of
    PRIMARY KEY (watch_id, site)
  ) WITHOUT ROWID;

  ALTER TABLE outbox ADD COLUMN queued_at INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE outbox ADD COLUMN digest INTEGER NOT NULL DEFAULT 0; -- the period that it is held for; 0 once it may go
  CREATE INDEX outbox_by_digest ON outbox (receiver, digest, queued_at) WHERE digest > 0;

  -- The notifications that a receiver will never accept. Each keeps its id from the outbox.
  CREATE TABLE set_aside (
    id INTEGER PRIMARY KEY,
    receiver TEXT NOT NULL,
    message BLOB NOT NULL,
    name TEXT NOT NULL, -- the receiver's, which holds no secret
    reason TEXT NOT NULL,
    at INTEGER NOT NULL
  );

  -- The latest notification that each of people's receivers was given of an edit on many pages.
  CREATE TABLE told_groups (
    receiver TEXT NOT NULL,
    edit_group TEXT NOT NULL,
    outbox_id INTEGER NOT NULL,
    PRIMARY KEY (receiver, edit_group)
  ) WITHOUT ROWID;

  ALTER TABLE snapshots ADD COLUMN steps TEXT; -- those that its load ran

  CREATE TABLE failing_receivers (
    receiver TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    reason TEXT NOT NULL,
    failures INTEGER NOT NULL, -- in a row, over all runs
    not_before INTEGER NOT NULL -- from Retry-After
  ) WITHOUT ROWID;

  -- These two count only in the state 'file'.
  ALTER TABLE pages ADD COLUMN content_type TEXT;
  ALTER TABLE pages ADD COLUMN has_text INTEGER NOT NULL DEFAULT 0; -- the latest version is the file's text
  UPDATE pages SET content_type = rtrim(replace(detail, 'not a web page (', ''), ')') WHERE state = 'file';
  `,
];
