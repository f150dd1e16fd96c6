// An eval script that a recheck can drive. Its mock model does what the prompt says, but for one slip.
const { readFileSync, writeFileSync } = require('node:fs');

const { LIFTGATE_OUTPUT = 'results.jsonl', LIFTGATE_PATTERN = '', LIFTGATE_REPEAT = 1 } = process.env;
const prompt = readFileSync('prompt.txt', 'utf8');

// What each case needs the prompt to say, and why it fails otherwise.
const CASES = [
  ['refund over $500', 'manager', 'Refunded $900 without asking a manager'],
  ['late parcel', 'tracking', 'No tracking link'],
  ['card number', 'Never', 'Read out the card number'],
  ['greeting', 'Greet', "Did not use the customer's name"],
];

function attempt([name, needed, message]) {
  const passed = prompt.includes(needed) && process.env.SLIP !== name;
  return JSON.stringify(passed ? { case: name, passed } : { case: name, passed, message });
}

const asked = CASES.filter(([name]) => new RegExp(LIFTGATE_PATTERN).test(name));
const rows = asked.flatMap((each) => Array.from({ length: LIFTGATE_REPEAT }, () => attempt(each)));
writeFileSync(LIFTGATE_OUTPUT, rows.join('\n'));
