import type { Case } from './run.js';

/** What one call of a tool is to run. */
interface Selection {
  /** One for each wanted cell of each case. */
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
  /** If set, only a command that matches gets the flags. Any other reads the `LIFTGATE_` variables. */
  invokedBy?: RegExp;
  /** Its flags for the output, the cases and the repeats. In the user's command they would conflict with ours. */
  ownFlags: RegExp;
  /** Flags for an uncached run that is written to `path`. `init` gives the first run the same ones. */
  output(path: string): string[];
  /** Flags, each with its value, that are added unless the user's command has them. */
  defaults?: [flag: string, ...values: string[]][];
  /** For a tool with no flag for its output: the folder in which each run leaves a new file, and the name of that file's mark. */
  records?: { folder: string; markOf(record: string): string };
  /** The name of the file to write, given the first run's. Absent if the tool writes a folder. */
  fileName?(first?: string): string;
  /** Absent if the tool has no flag for repeats. It is then called once for each. */
  repeat?(times: number): string[];
  select(selection: Selection): string[];
  /** Its filter fails on an eval that has none of the cases, so a run of several evals is run whole. */
  selectsInOneEval?: boolean;
  /** The variable that names its cache's folder. Each call gets an empty one. */
  cacheVariable?: string;
  /** For a tool that takes one filter a call. Cases with the same group can only run together. */
  groupOf?(ofCase: Case): string;
  /** It runs only the cells whose cases are selected. */
  choosesArms?: boolean;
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
