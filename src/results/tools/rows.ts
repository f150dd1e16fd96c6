import { givesRoles } from '../../model/columns.js';
import { type Format, format } from '../format.js';
import type { EvalTool } from './eval-tool.js';
import { isPlainlyRows, isRows } from './readers/rows/recognise.js';

/** With `columns`, the same file is read as a table. */
function rowsFormat(matches: typeof isRows): Format {
  return format({
    syntax: 'json',
    readsLines: true,
    recognises: (document, options) => !givesRoles(options.columns) && matches(document, options),
    read: async (source, options) => (await import('./readers/rows/read.js')).read(source, options),
  });
}

/** liftgate's own format, for any script to write. Its shape is loose, so only a plain match comes before the tools. */
export const rows: EvalTool = {
  name: 'Rows',
  formats: [rowsFormat(isPlainlyRows), { ...rowsFormat(isRows), isFallback: true }],
  files: { markers: ['outcome', 'passed'] },
};
