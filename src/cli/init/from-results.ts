import { isAbsolute, relative, sep } from 'node:path';
import { findOnDisk } from '../../collect/find/on-disk.js';
import { InputError } from '../../model/input-error.js';
import { Allowance } from '../../model/limits.js';
import { say } from '../../model/message.js';
import { FORMATS } from '../../read/detect.js';
import { NeedsColumns } from '../../read/format.js';
import { readResults } from '../../read/read-results.js';
import { openSource } from '../../read/syntax/source.js';
import { workflowPath } from './quote.js';
import { OWN_SCRIPT, TOOLS, type Tool } from './tools.js';

export interface Choice {
  tool: Tool;
  /** Present for a table that cannot be read without `columns`. */
  mapping?: { proposal?: string };
}

/** The file is read in full, so that one which the gate would refuse is refused now. */
async function recognise(path: string): Promise<{ format?: string; mapping?: Choice['mapping'] }> {
  const [file] = await findOnDisk(path);
  if (!file?.named)
    throw new InputError(say`${path} is not a file. Name one results file that your eval tool wrote, or none.`);
  new Allowance().claim(file.name, file.size);
  const bytes = await file.read();
  const options = { arms: [], root: process.cwd(), named: true, beside: file.beside };
  try {
    await readResults(path, bytes, options);
  } catch (error) {
    if (error instanceof NeedsColumns) return { format: 'tables', mapping: { proposal: error.proposal } };
    throw error;
  }
  const source = await openSource(path, bytes, { named: true });
  return { format: source && FORMATS.find(({ readerFor }) => readerFor(source, options))?.name };
}

function pathInRepository(path: string): string {
  const inside = relative('.', path).replaceAll(sep, '/');
  if (!inside.startsWith('../') && !isAbsolute(inside)) return workflowPath(inside);
  throw new InputError(
    say`${path} is outside this folder, where a workflow cannot find it. Have your evals write it inside, and name it there.`,
  );
}

/** The tool that wrote a file. Where several write its format, the one that the project has, or else a script. */
export async function choiceFor(path: string, inProject: Tool[]): Promise<Choice> {
  const { format, mapping } = await recognise(path);
  const known = inProject.find((tool) => tool.format === format) ?? TOOLS.find(({ name }) => name === format);
  if (known && known.command !== OWN_SCRIPT.command) return { tool: known };
  const script = known && !mapping ? known : { ...OWN_SCRIPT, name: 'your own script' };
  return { tool: { ...script, output: pathInRepository(path), advice: undefined }, mapping };
}
