import type { Box, SnapshotElement } from '../../model/snapshot.js';

/** How the browser drew the elements of one kind. */
export interface Look {
  readonly marks: Omit<SnapshotElement, 'tag' | 'attrs' | 'children' | 'box' | 'name'>;
  /** Those of the first few on a page. The last stands for the rest. */
  readonly boxes: readonly Box[];
  readonly showsText: boolean;
  /** Its text is its `name`. */
  readonly isNamed: boolean;
  /** A script took it out of the page. */
  readonly isRemoved: boolean;
}

/** What a template's scripts and styles can tell elements and pages apart by. */
export interface Vocabulary {
  /** The selectors that depend on more than an element's path of tags and classes, and may change how it reads. */
  readonly selectors: readonly string[];
  /** The classes that the styles name. */
  readonly classes: readonly string[];
  /** The strings that the scripts and their shared data hold. */
  readonly symbols: readonly string[];
  /** The words in the strings of scripts that read the page's text. */
  readonly soughtWords: readonly string[];
}

/** What checked renders have shown of the pages that load one set of scripts and styles. It is plain data. */
export interface Template extends Vocabulary {
  readonly key: string;
  /** By kind of element. Null where elements of one kind were drawn differently, or by more than their kind. */
  readonly looks: Readonly<Record<string, Look | null>>;
  /** All that the pages have offered their scripts: script-cues.ts lists it. */
  readonly cues: readonly string[];
  /** The first few values of each attribute that a script may read. */
  readonly slots: Readonly<Record<string, readonly string[]>>;
}

export function blankTemplate(key: string): Template {
  return { key, selectors: [], classes: [], symbols: [], soughtWords: [], looks: {}, cues: [], slots: {} };
}
