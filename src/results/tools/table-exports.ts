// Libraries whose results are exported as a table. `tables/mapping.ts` knows their columns.

import { say } from '../../model/message.js';
import { ADVISE_REPEATS, type EvalTool, format, type InitRecipe, OWN_SCRIPT } from './eval-tool.js';

const load = async () => (await import('../tables/read.js')).read;

export const TABLES = (['json', 'csv'] as const).map((syntax) =>
  format(syntax, () => true, load, { sharedName: 'tables', isFallback: true, readsLines: true }),
);

function exporter(name: string, packages: Pick<InitRecipe, 'pypi' | 'npm'>): EvalTool {
  const advice = say`Have the eval command export its results to \`results.csv\`, as \`.to_pandas().to_csv(…)\` or \`result_df.to_csv(…)\` does. ${ADVISE_REPEATS}`;
  return { name, formats: TABLES, init: { ...OWN_SCRIPT, ...packages, output: 'results.csv', advice } };
}

export const ragas = exporter('Ragas', { pypi: 'ragas' });
export const langSmith = exporter('LangSmith', { pypi: 'langsmith', npm: 'langsmith' });
export const mlflow = exporter('MLflow', { pypi: 'mlflow' });
