// The least that any gate must do: read the bytes and parse them.
function parsed(file) {
  const text = require('node:fs').readFileSync(file, 'utf8');
  return file.endsWith('.jsonl')
    ? text
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line))
    : JSON.parse(text);
}

process.exitCode = process.argv.slice(2).every(parsed) ? 0 : 1;
