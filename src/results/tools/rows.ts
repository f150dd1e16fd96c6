import { givesRoles } from '../../model/columns.js';
import { isPlainlyRows, isRows } from '../tables/is-rows.js';
import { type EvalTool, type Format, format } from './eval-tool.js';

const load = async () => (await import('../tables/rows.js')).read;

/** With `columns`, the same file is read as a table. */
function rowsFormat(matches: typeof isRows, traits?: { isFallback: true }): Format {
  const recognises: typeof isRows = (document, options) => !givesRoles(options.columns) && matches(document, options);
  return format('json', recognises, load, { readsLines: true, ...traits });
}

/** liftgate's own format, for any script to write. Its shape is loose, so only a plain match comes before the tools. */
export const rows: EvalTool = {
  name: 'Rows',
  formats: [rowsFormat(isPlainlyRows), rowsFormat(isRows, { isFallback: true })],
  files: { markers: ['outcome', 'passed'] },
};
