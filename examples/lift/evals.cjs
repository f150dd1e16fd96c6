// A mock agent that passes half the time, and four times in five with a skill. It needs no key.
const { createHash } = require('node:crypto');
const { existsSync, readFileSync, writeFileSync } = require('node:fs');

const PASS_RATES = { control: 0.5, 'with-skill': 0.8 };
const SEED = 18468;

const { LIFTGATE_OUTPUT = 'results.jsonl', LIFTGATE_REPEAT = 5, LIFTGATE_CASES } = process.env;
const arms = LIFTGATE_CASES ? JSON.parse(readFileSync(LIFTGATE_CASES, 'utf8'))[0].arms : Object.keys(PASS_RATES);

// Each call goes on from where the last one stopped, so the attempts are fresh and the demo always ends alike.
const made = existsSync('made.json') ? JSON.parse(readFileSync('made.json', 'utf8')) : {};

function attempt(arm) {
  made[arm] = (made[arm] ?? 0) + 1;
  const draw = createHash('sha256').update(`${SEED} ${arm} ${made[arm]}`).digest().readUInt32BE() / 2 ** 32;
  const [outcome, output] =
    draw < PASS_RATES[arm] ? ['pass', 'Ahoy! How can I help?'] : ['fail', 'Hello. How can I help?'];
  return { eval: 'greets in the house style', arm, outcome, output, cost: 0.02 };
}

const rows = arms.flatMap((arm) => Array.from({ length: Number(LIFTGATE_REPEAT) }, () => attempt(arm)));
writeFileSync(LIFTGATE_OUTPUT, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
writeFileSync('made.json', JSON.stringify(made));
