import { describe, expect, test } from 'vitest';
import { bundledCli } from '../support/bundle.js';
import { cli } from '../support/cli.js';
import { commentOf, gate } from '../support/gate.js';
import { plain, recordOf, rows } from '../support/results.js';
import { series } from '../support/series.js';

const trendOf = async (files, args = ['runs/*']) =>
  JSON.parse((await cli(['trend', ...args, '--format', 'json'], files)).stdout);
const numbered = (runs) => Object.fromEntries(runs.map((arms, index) => [`runs/${index}.json`, rows(arms)]));

describe('liftgate trend', () => {
  test('sees a slide that no one step shows, in the order of the names', async () => {
    const files = series();
    const { kind, runs, drift, broken, flaky, replay } = await trendOf(files);
    const rateOf = (texts) => texts.join('').match(/"passed":true/g).length / (120 * texts.length);
    const texts = Object.values(files);
    expect([kind, runs.map(({ name }) => name)]).toEqual(['liftgate-trend', Object.keys(files)]);
    expect(runs.map(({ rate }) => rate)).toEqual(texts.map((text) => expect.closeTo(rateOf([text]), 2)));
    expect(drift).toMatchObject({
      effect: 'made it worse',
      points: expect.closeTo(rateOf(texts.slice(-6)) - rateOf(texts.slice(0, 6)), 2),
    });
    expect(broken).toMatchObject([{ case: 'task 0', since: 'runs/run-13.jsonl' }]);
    expect(flaky).toContainEqual(expect.objectContaining({ case: 'task 1', counted: 60 }));
    expect(replay).toSatisfy(({ comparisons, reds }) => comparisons === 19 && reds <= 3);
  });

  test('says so when whole runs shift together, and never gates', async () => {
    // Every second run is 25 points lower, so 10 of the 19 comparisons are drops.
    const { status, stdout } = await bundledCli(
      ['trend', 'runs/*', '--format', 'markdown'],
      series({ slide: 0, shift: 0.25 }),
    );
    expect([status, stdout]).toEqual([0, expect.stringMatching(/gone red 10 of 19 times.*run both sides in one job/)]);
  });

  test('follows a swap of model, and does not call a case flaky for differing between models', async () => {
    const swapped = await trendOf(numbered([{ old: 'PPPP' }, { new: 'FFFF' }]));
    const twoModels = await trendOf(numbered([1, 2].map(() => ({ small: 'FFF', large: 'PPP' }))));
    expect([swapped.broken.length, twoModels.flaky]).toEqual([1, []]);
  });

  test('orders by start time, takes a folder for one run, and leaves an unfinished run out of the replay', async () => {
    const at = (day, fields) => ({ ...recordOf(plain('PPPP')), startedAt: `2026-12-0${day}T00:00:00Z`, ...fields });
    const files = { 'a/1.json': at(3), 'a/2.json': at(3), 'b.json': at(2, { status: 'budget' }), 'c.json': at(1) };
    const { runs, replay } = await trendOf(files, ['a', 'b.json', 'c.json']);
    expect([runs.map(({ name, counted }) => `${name} ${counted}`), replay.comparisons]).toEqual([
      ['c.json 4', 'b.json 4', 'a 8'],
      1,
    ]);
  });

  test('sets the run after an unfinished one against the last full one', async () => {
    const files = {
      'runs/1.json': recordOf(plain('PPPPPP')),
      'runs/2.json': { ...recordOf(plain('FFFFFF')), status: 'budget' },
      'runs/3.json': recordOf(plain('FFFFFF')),
    };
    expect((await trendOf(files)).replay).toMatchObject({ comparisons: 1, reds: 1 });
  });

  test('counts a run as an error where only one of its cells could not be judged', async () => {
    const run = (second) => [
      ...rows({ only: Array(20).fill('P') }, { eval: 'large' }),
      ...rows({ only: [second] }, { eval: 'small' }),
    ];
    const { replay } = await trendOf({ 'runs/1.json': run('PP'), 'runs/2.json': run('EE') });
    expect(replay).toEqual({ comparisons: 1, reds: 0, errors: 1 });
  });

  test.for([
    [['runs'], 'two runs or more'],
    [['runs/*', 'missing.json'], 'no results file at `missing.json`'],
    [['runs/*', '--format', 'junit'], '`html`'],
  ])('%j is refused', async ([args, message]) => {
    expect(await cli(['trend', ...args], series())).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });

  test.for([
    ['markdown', 'md'],
    ['text', 'txt'],
  ])('its %s is pinned', async ([format, ending], { expect }) => {
    await expect((await cli(['trend', 'runs/*', '--format', format], series())).stdout).toMatchFileSnapshot(
      `../golden/expected/trend.${ending}`,
    );
  });
});

test("with history the comment has a sparkline, what changed, and each listed case's record", async () => {
  const history = Object.values(series());
  const run = (attempts) => rows({ default: { 'task 1': attempts, 'new task': attempts } });
  const markdown = commentOf(
    await gate(run('FFFFFFFF'), { base: run('PPPPPPPP'), history, 'fail-on-regression': true }),
  );
  const [inSight] = markdown.split('<details');
  const passes = history.join('').match(/"task 1","passed":true/g).length;
  expect(inSight).toMatch(/the pass rate has slid from 9\d% to 8\d%.*`[▁-█]{20}`/s);
  expect(inSight.match(/^.*in earlier runs.*$/gm)).toEqual([
    expect.stringContaining(`\`task 1\`<br><sub>passed ${passes} of 60`),
  ]);
});
