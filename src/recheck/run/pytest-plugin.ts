import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Case } from '../../model/run.js';

export const PLUGIN = 'liftgate_select';

/** JUnit keeps no path, so a test's id cannot be rebuilt from it. This goes the other way, from the id to JUnit's names. */
const SOURCE = String.raw`import json, pathlib, re
import pytest

CLASSES = {}
for within, name in json.loads(pathlib.Path(__file__).with_suffix(".json").read_text("utf-8")):
    CLASSES.setdefault(name, []).append(within)


def is_wanted(item):
    path, bracket, parameters = item.nodeid.partition("[")
    *parents, name = path.split("::")
    within = ".".join(re.sub(r"\.py$", "", parent).replace("/", ".") for parent in parents)
    name += bracket + parameters
    unrepeated = re.sub(r"-\d+-\d+\]$", "]", re.sub(r"\[\d+-\d+\]$", "", name))
    return any(known.endswith(within) for each in (name, unrepeated) for known in CLASSES.get(each, []))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = [item for item in items if is_wanted(item)]
`;

/** Writes a plugin that deselects every test but these. */
export function writePlugin(folder: string, cases: Case[]): void {
  writeFileSync(join(folder, `${PLUGIN}.py`), SOURCE);
  const names = cases.map(({ selector }) => [selector?.within, selector?.path[0]]);
  writeFileSync(join(folder, `${PLUGIN}.json`), JSON.stringify(names));
}
