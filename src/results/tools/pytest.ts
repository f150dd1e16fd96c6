import { type Driver, selectorNames } from '../../model/driver.js';
import { type EvalTool, format, PYTHON_TESTS } from './eval-tool.js';

const PLUGIN = 'liftgate_select';

/**
 * Deselects every test but those in the JSON file beside it. JUnit keeps no path, so a test's id cannot be rebuilt
 * from the results. The plugin converts each id to JUnit's names instead.
 */
const PLUGIN_SOURCE = String.raw`import json, pathlib, re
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

/** `-k` allows few characters, so any other name is cut back to its function's. */
const keywordOf = (name: string) => (/^[\w[\].:+/-]+$/.test(name) ? name : name.replace(/\[.*/s, ''));

const PYTEST: Driver = {
  name: 'pytest',
  program: 'pytest',
  ownFlags: /^(-k|--junit-?xml|--count)$/,
  output: (path) => ['--junitxml', path],
  fileName: () => 'results.xml',
  select: () => ['-p', PLUGIN],
  selectByHand: ({ cases }) => ['-k', selectorNames(cases).map(keywordOf).join(' or ')],
  pythonModules: (cases) => ({
    [`${PLUGIN}.py`]: PLUGIN_SOURCE,
    [`${PLUGIN}.json`]: JSON.stringify(cases.map(({ selector }) => [selector?.within, selector?.path[0]])),
  }),
};

const loadJunit = async () => (await import('./readers/unit-tests/junit.js')).junitReader(PYTEST);

export const pytest: EvalTool = {
  name: 'pytest',
  formats: [format('xml', ({ root }) => /^testsuites?$/.test(root.name), loadJunit, { sharedName: 'JUnit XML' })],
  rerun: PYTEST,
  init: {
    signs: ['pytest.ini', 'conftest.py', '*/conftest.py'],
    pypi: 'pytest',
    runtime: 'python',
    command: 'pytest',
    isTestRunner: true,
    evalFiles: PYTHON_TESTS,
    output: 'results.xml',
  },
};
