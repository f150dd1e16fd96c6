import type { Case } from './run.js';

/** What one call of a tool is to run. */
interface Selection {
  cases: Case[];
  /** A regular expression that matches exactly their names. */
  pattern: string;
}

/** The flags that make an eval tool run chosen cases again. A recheck appends them to the user's command. */
export interface Driver {
  /** As messages name the tool. */
  name: string;
  /** Its executable. The words before it in a command are a launcher's, such as `npx -p NAME`. */
  program: string;
  /** Its flags for the output, the cases and the repeats. In the user's command they would conflict with ours. */
  ownFlags: RegExp;
  /** Flags for an uncached run that is written to `path`. `init` gives the first run the same ones. */
  output(path: string): string[];
  /** The name of the file to write, given the first run's. Absent if the tool writes a folder. */
  fileName?(first?: string): string;
  /** Absent if the tool has no flag for repeats. It is then called once for each. */
  repeat?(times: number): string[];
  select(selection: Selection): string[];
  /** For a command that a person can paste, where `select` would not do. */
  selectByHand?(selection: Selection): string[];
  /** Files that `select` needs on `PYTHONPATH`, by name. */
  pythonModules?(cases: Case[]): Record<string, string>;
  env?: Record<string, string>;
}

/** The distinct names by which a tool selects these cases. */
export function selectorNames(cases: Case[]): string[] {
  return [...new Set(cases.flatMap(({ selector }) => selector?.path ?? []))];
}
