// What liftgate knows of an eval tool. To add one, write a module like `evalite.ts` and list it in `index.ts`.

import type { Driver } from '../../model/driver.js';
import { type Message, say } from '../../model/message.js';
import type { Reading } from '../../model/reading.js';
import type { ToolCommands } from '../../model/run.js';
import type { ReadOptions } from '../reader.js';
import type { Source } from '../syntax/source.js';

export interface EvalTool {
  name: string;
  /** The formats that it writes. Their readers are in `readers/`, and load on demand. */
  formats: Format[];
  /** Present if liftgate can select its cases. With it, `init` sets up a recheck in place of repeats. */
  rerun?: Driver;
  /** What advice tells a user to run. A tool whose flags depend on its version sets these on the reading. */
  commands?: ToolCommands;
  init?: InitRecipe;
  files?: FileLayout;
}

export interface Format {
  /** The name of a format that several tools write. Any other goes by its tool's name. */
  sharedName?: string;
  /** It reads JSON Lines as one run. To any other format, each line is a file of its own. */
  readsLines?: boolean;
  /** It matches loosely, so it is tried after the others. */
  isFallback?: boolean;
  /** Undefined for a source in another format. */
  readerFor(source: Source, options: ReadOptions): (() => Promise<Reading[]>) | undefined;
}

type Syntax = Source['syntax'];
type OfSource<Of extends Syntax, Result> = (source: Extract<Source, { syntax: Of }>, options: ReadOptions) => Result;

/**
 * `load` imports the reader, so that only the one which a file needs is loaded.
 * `howToRun` gives the driver and commands, where they are not just the tool's `rerun` and `commands`.
 */
export function format<Of extends Syntax>(
  syntax: Of,
  recognises: OfSource<Of, boolean>,
  load: () => Promise<OfSource<Of, Reading | Reading[] | Promise<Reading>>>,
  { howToRun, ...traits }: Omit<Format, 'readerFor'> & { howToRun?: OfSource<Of, Partial<Reading>> } = {},
): Format {
  const hasSyntax = (source: Source): source is Extract<Source, { syntax: Of }> => source.syntax === syntax;
  return {
    ...traits,
    readerFor(source, options) {
      if (!hasSyntax(source) || !recognises(source, options)) return undefined;
      return async () => {
        const read = await load();
        const readings = [await read(source, options)].flat();
        return readings.map((reading) => Object.assign(reading, howToRun?.(source, options)));
      };
    },
  };
}

/** What a tool leaves on disk, for the search of a folder, a glob or an artifact. */
interface FileLayout {
  /** Paths of transcripts and logs, which are never read as results. */
  sideFiles?: RegExp;
  /** JSON strings near the start of its results, which show that a broken file with an odd name was meant as results. */
  markers?: string[];
  /** It keeps earlier runs in the folder. Of the names that match with the same first group, only the last is read. */
  datedName?: RegExp;
  /** The file named `copy` is skipped where `original` is beside it. */
  duplicate?: { copy: string; original: string };
  /** Its results can be a zip file, of which only these entries are unpacked. */
  archive?: { name: RegExp; results: RegExp; transcripts: RegExp };
}

/** How `init` tells that a repository uses a tool, and how a workflow runs it. */
export interface InitRecipe {
  /** Globs of the files that show it is used. */
  signs?: string[];
  npm?: string;
  pypi?: string;
  /** Absent if it has a client in both languages, or none. */
  runtime?: 'node' | 'python';
  /** Python packages that the command needs besides `pypi`. */
  alsoNeeds?: string[];
  /** A model's client is installed apart from the tool: as the provider's package, or as an extra of `pypi`. */
  providers?: 'packages' | 'extras';
  /** The runner that it needs, and the commands that prepare it. */
  system?: { runner: string; commands: string[] };
  /** Its evals run against a control: always, or where each file that matches `files` holds `source`. */
  control?: true | { files: string; source: RegExp };
  /** Its results bring a driver, so a recheck can settle a lift. The command must then name the tool, and not a script. */
  settlesLifts?: boolean;

  /** Without the package manager's launcher. `EVALS` stands for the team's files, which otherwise come last. */
  command: string;
  /** Finds a call of it in a script of package.json. */
  script?: RegExp;
  /** The team's config for it, and the flag that names one which it does not find by itself. */
  config?: { files: string[]; flag: string; isDefault?: RegExp };
  /** Globs of config files that name models, and so show which API keys are needed. */
  modelConfigs?: string[];
  /** Globs of its evals inside a folder such as `evals`. */
  evalFiles?: string[];
  /** Matches the source of a Python file that holds its evals. */
  evalSource?: RegExp;
  /** It runs unit tests too, so it must be told which are the evals. */
  isTestRunner?: boolean;
  /** The flags for the repeats and the output, for a tool that has no `rerun`. */
  flags?: string;
  /** The words in the command that only the user can fill in, and what each stands for. */
  placeholders?: Record<string, string>;

  /** The file or folder that the command writes. It is removed before each run. */
  output: string;
  /** A glob of the results inside `output`, if that holds other things too. */
  within?: string;
  /** The API keys that it needs, whatever models the repository uses. */
  secrets?: string[];
  advice?: Message;
}

/** `repeatFlags` ends with the flag that takes the number of attempts. */
export function commandsOf(command: string, repeatFlags: string): ToolCommands {
  return { command, repeatCommand: (runs) => `${command} ${repeatFlags} ${runs}` };
}

export const ADVISE_REPEATS = say`Have it try each case 4 times, if you can afford that: at one attempt, a broken case looks like a flaky one. Or let a recheck drive it, as "The recheck" in liftgate's manual shows.`;

/** For results that the user's own script writes. */
export const OWN_SCRIPT = {
  command: 'EVAL_COMMAND',
  placeholders: { EVAL_COMMAND: 'the command that runs your evals and writes their results' },
  advice: say`Check that the eval command writes the results file. ${ADVISE_REPEATS}`,
};

export const PYTHON_TESTS = ['**/test_*.py', '**/*_test.py'];
