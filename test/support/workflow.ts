/** The steps of a workflow that `init` wrote, by what they do. */
export function stepsOf({ jobs }) {
  const { steps } = jobs.evals;
  const [clear, setUp] = steps.slice(1);
  const [evals, upload] = steps.slice(-2);
  return {
    clear,
    setUp,
    installs: steps.slice(3, -2),
    evals,
    upload,
    gate: jobs.compare.steps.find(({ id }) => id === 'liftgate'),
  };
}
