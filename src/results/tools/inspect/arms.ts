import { type CellName, UNNAMED } from '../../../model/run.js';
import type { Header } from './schema.js';

/** The settings of a generation that change what the model does, unlike a seed or a timeout. */
const TELLING_CONFIG = ['temperature', 'top_p', 'max_tokens', 'system_message', 'reasoning_effort', 'reasoning_tokens'];

function asText(settings: [string, unknown][]): [string, string][] {
  return settings
    .map(([key, value]): [string, string] => [key, typeof value === 'string' ? value : JSON.stringify(value)])
    .sort();
}

/** A log names no arm, so its arguments do. Where two logs have the same ones, their solvers may still differ. */
export function cellName({ eval: task, plan }: Header): CellName {
  const traits = asText(
    Object.entries({ ...task.task_args, ...task.solver_args, ...(task.solver && { solver: task.solver }) }),
  );
  const steps = plan?.steps ?? [];
  const finer = asText([
    ...(steps.length > 0 ? [['plan', steps.map(({ solver }) => solver).join('+')] as [string, unknown]] : []),
    ...steps.flatMap(({ solver, params }) =>
      Object.entries(params ?? {}).map(([key, value]): [string, unknown] => [`${solver}.${key}`, value]),
    ),
    ...Object.entries(plan?.config ?? {}).filter(([key]) => TELLING_CONFIG.includes(key)),
  ]);
  const arm = [...traits, ...finer].map((trait) => trait.join('=')).join(',') || UNNAMED;
  return {
    arm,
    harness: task.model,
    agent: 'inspect',
    traits: Object.fromEntries(traits),
    finerTraits: Object.fromEntries(finer),
  };
}
