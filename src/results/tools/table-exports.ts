// Libraries whose results are exported as a table. `tables/exports.ts` knows their columns.

import { say } from '../../model/message.js';
import { format } from '../format.js';
import { ADVISE_REPEATS, type EvalTool, type InitRecipe, OWN_SCRIPT } from './eval-tool.js';

const anyTable = (syntax: 'json' | 'csv') =>
  format({
    sharedName: 'tables',
    syntax,
    isFallback: true,
    readsLines: true,
    recognises: () => true,
    read: async (source, options) => (await import('../tables/read.js')).read(source, options),
  });

export const TABLES = [anyTable('json'), anyTable('csv')];

function exporter(name: string, packages: Pick<InitRecipe, 'pypi' | 'npm'>): EvalTool {
  const advice = say`Have the eval command export its results to \`results.csv\`, as \`.to_pandas().to_csv(…)\` or \`result_df.to_csv(…)\` does. ${ADVISE_REPEATS}`;
  return { name, formats: TABLES, init: { ...OWN_SCRIPT, ...packages, output: 'results.csv', advice } };
}

export const ragas = exporter('Ragas', { pypi: 'ragas' });
export const langSmith = exporter('LangSmith', { pypi: 'langsmith', npm: 'langsmith' });
export const mlflow = exporter('MLflow', { pypi: 'mlflow' });
