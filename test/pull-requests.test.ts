// One team's good and bad pull requests. Their true changes were planted in seeded mock models.
import { describe, expect } from 'vitest';
import { test } from './support/bundle.js';
import { cli } from './support/cli.js';
import { COST_BUDGET, NO_PII, supportAgent } from './support/support-agent.js';

const PULL_REQUESTS = [
  { head: 'promptfoo-nochange', exit: 0, regressions: [], never: /⚠️|❌/ },
  {
    head: 'promptfoo-category',
    exit: 1,
    regressions: [
      { scope: 'slice', name: 'category: refunds', measure: 'pass rate', before: 0.972, after: 0, blocking: true },
    ],
    says: /refunds.*97% to 0%.*issue_refund/s,
  },
  {
    head: 'promptfoo-judge',
    exit: 1,
    regressions: [{ scope: 'suite', measure: 'helpfulness' }],
    says: /helpfulness.*0\.82 to 0\.70/,
  },
  { head: 'promptfoo-cost', exit: 0, regressions: [], says: /cost rose 99%/ },
  { head: 'promptfoo-cost', policy: COST_BUDGET, exit: 1, regressions: [], says: /cost rose.*allows 25%/ },
  { head: 'promptfoo-safety', policy: NO_PII, exit: 1, regressions: [], says: /no_pii.*impersonation 2/ },
  { head: 'promptfoo-rename', exit: 1, regressions: [{ name: 'category: refunds', after: 0 }], says: /refunds/ },
  { head: 'vitest-same', base: 'vitest-main-from-ci', exit: 0, regressions: [], never: /⚠️|❌/ },
  { head: 'vitest-swap', base: 'vitest-main-from-ci', exit: 1, regressions: [{ scope: 'suite' }] },
  { head: 'vitest-same', exit: 0, regressions: [] },
  { head: 'vitest-swap', exit: 1, regressions: [{ scope: 'suite', before: 0.919, after: 0.756 }] },
  { head: 'vitest-dead', exit: 1, regressions: [{ scope: 'suite', after: 0 }] },
];

describe.concurrent.each(PULL_REQUESTS)(
  '$head $policy',
  ({ head, base, policy = '{}', exit, regressions, says = /./, never = /^$/ }) => {
    const main = supportAgent(base ?? head.replace(/-.*/, '-main'));
    const files = { 'results.json': supportAgent(head), 'policy.yml': policy };

    test('under liftgate compare', async () => {
      const args = ['compare', 'main.json', 'results.json', '--config', 'policy.yml', '--format', 'json'];
      const { status, stdout } = await cli(args, { ...files, 'main.json': main });
      expect({ status, ...JSON.parse(stdout) }).toMatchObject({ status: exit, regressions });
    });

    test('as the action, with base-artifact', async ({ github, action }) => {
      github.addRun(1);
      github.addArtifact(1, 'evals', main);
      const inputs = {
        results: 'results.json',
        'base-artifact': 'evals',
        'fail-on-regression': true,
        config: 'policy.yml',
      };
      expect(await action({ files, inputs })).toMatchObject({
        status: exit,
        outputs: { regressions: String(regressions.length) },
      });
      const [inSight] = github.comments[0].body.split('<details');
      expect(inSight).toMatch(says);
      expect(inSight).not.toMatch(never);
    });
  },
);
