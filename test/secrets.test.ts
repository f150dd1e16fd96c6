import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect } from 'vitest';
import { learnSecrets, masked } from '../src/model/secrets.js';
import { bundledCli, test } from './support/bundle.js';
import { cli } from './support/cli.js';
import { fixtureJson, folderWith } from './support/files.js';

// The keys are put together here, so that no scanner takes this file for a leak.
const filler = (length) => 'MadeUp0'.repeat(30).slice(0, length);
const PIECE = filler(10);

afterEach(() => learnSecrets({}));

test.each([
  [`got sk-proj-${filler(56)}.`, 'got sk-•••.'],
  [`"error:\\nsk-ant-api03-${filler(95)}"`, '"error:\\nsk-•••"'],
  [`ghp_${filler(36)} and hf_${filler(34)}`, 'ghp_••• and hf_•••'],
  [`?key=AIza${filler(35)}&alt=sse`, '?key=AIza•••&alt=sse'],
  [`AKIA${'Q'.repeat(16)}`, 'AKIA•••'],
  [`eyJ${filler(20)}.${filler(20)}.${filler(20)} expired`, 'eyJ••• expired'],
  [`Authorization: Bearer ${filler(12)}`, 'Authorization: Bearer •••'],
  [`\u001b[31msk-${filler(12)}\u001b[7m${filler(12)}\u001b[0m`, 'sk-•••'],
  [`{'Authorization': 'Basic ${filler(22)}=='}`, "{'Authorization': 'Basic •••'}"],
  [`Authorization: Token ${filler(40)}`, 'Authorization: Token •••'],
  [`GET /v1/chat?key=${filler(32)}&alt=sse`, 'GET /v1/chat?key=•••&alt=sse'],
  [`{"access_token": "${filler(32)}"}`, '{"access_token": "•••"}'],
  [`https://${filler(40)}@git.example/evals`, 'https://•••@git.example/evals'],
  [`{"x-api-key": "${filler(32)}"}`, '{"x-api-key": "•••"}'],
  [`${['postgres://app', 'p@ss'].join(':')}@db:5432/evals`, 'postgres://app:•••@db:5432/evals'],
  [`-----BEGIN RSA ${'PRIVATE'} KEY-----\n${filler(64)}\n-----END`, `-----BEGIN RSA ${'PRIVATE'} KEY-----•••-----END`],
])('a secret is known by its shape: %s', (text, shown) => expect(masked(text)).toBe(shown));

test.each([
  'risk-assessment-for-2027-business-customers',
  'sk-learn-pipeline-for-product-reviews',
  'Bearer authentication is required',
  'https://shop.example/help?key=returns-and-refunds',
  'https://shop.example:8443/reset?to=a@b.example',
  'https://ci:$PASSWORD@gateway.example',
])('ordinary text stays: %s', (text) => expect(masked(text)).toBe(text));

test.each([
  ['OPENAI_API_KEY', true],
  ['PGPASSWORD', true],
  ['INPUT_GITHUB-TOKEN', true],
  ['SMTP_PASS', true],
  ['MYSQL_PWD', true],
  ['SLACK_WEBHOOK_URL', true],
  ['npm_config__authToken', true],
  ['MAX_TOKENS', false],
  ['TOKENIZERS_PARALLELISM', false],
  ['INPUT_COMMENT-KEY', false],
  ['API_KEY_FILE', false],
  ['PWD', false],
])('the value of %s is secret: %s', (name, isSecret) => {
  learnSecrets({ [name]: 'lighthouse' });
  expect(masked('a lighthouse')).toBe(isSecret ? 'a •••' : 'a lighthouse');
});

test('a secret is masked line by line, and as JSON and URLs spell it, but not if it is short', () => {
  learnSecrets({ A_SECRET: 'first line\r\nsecond/"line"', B_SECRET: '1234567' });
  expect(masked('first line, second/\\"line\\", second%2F%22line%22, 1234567')).toBe('•••, •••, •••, 1234567');
});

test('each key of a list is masked alone', () => {
  learnSecrets({ API_KEYS: 'lighthouse, windmill' });
  expect(masked('a windmill')).toBe('a •••');
});

test.each(['sk-', 'eyJ-', 'bearer ', '://a:', 'api_key='])('a million of %s do not hang it', (start) => {
  expect(masked(`${start.repeat(1e6)} ghp_${filler(36)}`).slice(-7)).toBe('ghp_•••');
});

const OUTPUTS = ['md', 'json', 'html', 'xml'].map((ending) => `report.${ending}`);
const TO_FILES = ['--html-outputs', '--details', ...OUTPUTS.flatMap((file) => ['--output', file])];

function published(cwd, { status, stdout, stderr }) {
  return [stdout, stderr, ...(status === 2 ? [] : OUTPUTS.map((file) => readFileSync(join(cwd, file), 'utf8')))];
}

const fieldsIn = (value, fields = new Set()) => {
  JSON.stringify(value, (field, inner) => {
    if (typeof inner === 'string') fields.add(/^\d+$/.test(field) ? '0' : field);
    return inner;
  });
  return [...fields];
};

describe.each([
  ['more/deepeval/before.json', 'more/deepeval/after.json'],
  ['more/evalite/before.json', 'more/evalite/after.json'],
  ['more/vitest-evals/before.json', 'more/vitest-evals/after.json'],
  ['support-agent/vitest-main.json', 'support-agent/vitest-swap.json'],
  ['../../examples/results/record.json', '../../examples/results/record.json'],
  ['claude-plugin-eval/api-errors.json', 'claude-plugin-eval/with-without-runs4.json'],
  ['promptfoo/two-prompts-repeat4-v0.121.json', 'promptfoo/two-prompts-repeat4-v0.121.json'],
])('%s', (before, after) => {
  test('publishes no part of a key, whichever field holds it, and wherever a cut falls', async () => {
    const fields = fieldsIn(fixtureJson(after));
    expect(fields.length).toBeGreaterThan(5);
    for (const [index, target] of fields.entries()) {
      const keys = ` ${'.'.repeat(index % 7)}${`sk-${filler(60)}, `.repeat(80)}`;
      const text = JSON.stringify(fixtureJson(after), (field, value) =>
        typeof value === 'string' && field === target ? value + keys : value,
      );
      const cwd = folderWith({ 'base.json': fixtureJson(before), 'head.json': text });
      const run = await cli(['compare', 'base.json', 'head.json', ...TO_FILES], {}, { cwd });
      expect(
        published(cwd, run).map((each) => each.includes(PIECE)),
        target,
      ).not.toContain(true);
    }
  });
});

const SECRET = filler(35);
const LEAKY = [
  { case: `log in with ${SECRET}`, passed: false, checks: { [SECRET]: false }, message: `401 for ${SECRET}` },
];

test("the CLI masks the environment's secrets", async () => {
  const cwd = folderWith({ 'run.json': LEAKY });
  const run = await bundledCli(['run.json', ...TO_FILES], {}, { cwd, env: { MODEL_API_KEY: SECRET } });
  expect(run.stdout).toContain('401 for •••');
  expect(published(cwd, run).join()).not.toContain(PIECE);
});

test('the action masks them in the comment, the check run and the job summary', async ({ github, action }) => {
  const { summary, outputs } = await action({
    files: { 'run.json': LEAKY },
    inputs: { results: 'run.json', 'check-name': 'evals' },
    env: { MODEL_API_KEY: SECRET },
  });
  const all = [github.comments, github.checks, summary, readFileSync(outputs['report-path'], 'utf8')];
  for (const each of all.map((posted) => JSON.stringify(posted))) {
    expect(each).toContain('401 for •••');
    expect(each).not.toContain(PIECE);
  }
});
