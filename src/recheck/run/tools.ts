// A tool's driver, by the name of its program.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Driver as ToolDriver } from '../../model/driver.js';
import type { Case, Tool } from '../../model/run.js';
import { EVAL_TOOLS } from '../../results/tools/index.js';
import { patternOf } from './selection.js';

function driverOf(program: Tool) {
  const driver = EVAL_TOOLS.find(({ rerun }) => rerun?.program === program)?.rerun as ToolDriver;
  const { output, repeat, select, selectByHand = select, pythonModules } = driver;
  return {
    ...driver,
    run: (path: string, times: string) => [...output(path), ...(repeat?.(Number(times)) ?? [])],
    select: (cases: Case[]) => select({ cases, pattern: patternOf(cases) }),
    selectByHand: (cases: Case[]) => selectByHand({ cases, pattern: patternOf(cases) }),
    writeModules:
      pythonModules &&
      ((folder: string, cases: Case[]) => {
        for (const [name, text] of Object.entries(pythonModules(cases))) writeFileSync(join(folder, name), text);
      }),
  };
}

export type Driver = ReturnType<typeof driverOf>;

export const DRIVERS: Record<Tool, Driver> = {
  promptfoo: driverOf('promptfoo'),
  vitest: driverOf('vitest'),
  jest: driverOf('jest'),
  pytest: driverOf('pytest'),
  inspect: driverOf('inspect'),
};
