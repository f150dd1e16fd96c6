// An eval script that a recheck can drive. Its mock model does what the prompt says, but for one slip.
const { readFileSync, writeFileSync } = require('node:fs');

const { LIFTGATE_OUTPUT = 'results.jsonl', LIFTGATE_PATTERN = '', LIFTGATE_REPEAT = 1 } = process.env;
const prompt = readFileSync('prompt.txt', 'utf8');

const CASES = {
  'refund over $500': () => prompt.includes('manager'),
  'late parcel': () => prompt.includes('tracking'),
  'card number': () => prompt.includes('Never'),
  greeting: () => prompt.includes('Greet') && process.env.SLIP !== 'greeting',
};

const rows = Object.entries(CASES)
  .filter(([name]) => new RegExp(LIFTGATE_PATTERN).test(name))
  .flatMap(([name, passes]) => Array.from({ length: LIFTGATE_REPEAT }, () => ({ case: name, passed: passes() })));
writeFileSync(LIFTGATE_OUTPUT, rows.map((row) => JSON.stringify(row)).join('\n'));
