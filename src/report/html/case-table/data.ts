// What a page hands to its script. Every text in it is shown as text.

import type { AttemptTexts } from '../../../model/run.js';

export interface Figure {
  text: string;
  /** What its column sorts by. */
  order: number;
  aside?: string;
}

export interface ShownSide {
  title: string;
  /** All its attempts, of which `kept` are a few. */
  attempts: number;
  kept: Omit<AttemptTexts, 'merit' | 'input'>[];
}

export interface ShownTexts {
  input?: string;
  /** Set where the other side had a different input. */
  inputBefore?: string;
  pairs: { title?: string; before?: ShownSide; after: ShownSide }[];
}

export interface CaseRow {
  /** Names the row in the URL. */
  id: string;
  caseId: string;
  name: string;
  /** Its eval, model and arm, as far as they differ from row to row. */
  where?: string;
  eval?: string;
  model?: string;
  slices: string[];
  /** The first is shown. The filter matches any of them. */
  states: string[];
  /** One for each of the table's columns. */
  figures: (Figure | null)[];
  reason?: string;
  record?: string;
  /** By run: a pass rate, or a score's mean. */
  runs?: (number | null)[];
  isScore?: boolean;
  /** For a flaky case, the keys of a quarantine entry that pick it. */
  quarantineAs?: { eval?: string; case: string };
  texts?: ShownTexts | 'left out';
}

export interface CaseTable {
  columns: string[];
  rows: CaseRow[];
  /** The states in the order of the filter. The first is what "Only what broke" keeps. */
  states: string[];
  runs: string[];
}
