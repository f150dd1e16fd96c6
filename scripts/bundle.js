// Writes everything that is generated and committed: dist/, the policy file's schema, and the inputs of action.yml and the manual.

import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import ncc from '@vercel/ncc';
import { minify } from 'terser';
import { parseDocument } from 'yaml';
import { POLICY_FILE } from '../build/config/policy-schema.js';
import { INPUTS, inputName, SETTINGS } from '../build/config/settings.js';
import { writeInputsPage } from './inputs-table.js';
import { licencesOf } from './licences.js';

// ncc's own minifier keeps unused code, and skips the chunks that are loaded on demand.
const shrink = async (source) =>
  (await minify(String(source), { toplevel: true, keep_classnames: true, format: { comments: false } })).code;

const bundle = (entry) => ncc(resolve(`build/${entry}.js`), { cache: false, quiet: true, esm: false });
const filesOf = ({ stats }) => [...stats.compilation.modules].map((module) => module.resource);

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist/page', { recursive: true });
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');

// The HTML page's script comes first, since the other bundles hold its text. ncc's output expects two of Node's names.
const page = await bundle('report/html/script/main');
const script = await shrink(`((module, __dirname) => {${page.code}\n})({}, '')`);
writeFileSync('dist/page/script.js', `module.exports = ${JSON.stringify(script)};\n`);

for (const entry of ['action', 'cli']) {
  const built = await bundle(`${entry}/index`);
  const { code, assets } = built;
  mkdirSync(`dist/${entry}`, { recursive: true });
  for (const [name, { source }] of Object.entries({ ...assets, 'index.js': { source: code } })) {
    writeFileSync(`dist/${entry}/${name}`, name.endsWith('.js') ? await shrink(source) : source);
  }
  writeFileSync(`dist/${entry}/licenses.txt`, licencesOf([...filesOf(built), ...filesOf(page)]));
}
chmodSync('dist/cli/index.js', 0o755);

const schema = {
  title: 'liftgate policy file',
  ...toJsonSchema(POLICY_FILE.schema, { typeMode: 'input', ignoreActions: ['finite', 'check'] }),
};
writeFileSync('schemas/policy.schema.json', `${JSON.stringify(schema, null, 2)}\n`);

const action = parseDocument(readFileSync('action.yml', 'utf8'));
const inputs = INPUTS.map((name) => [
  inputName(name),
  { description: SETTINGS[name].help, default: SETTINGS[name].default },
]);
action.set('inputs', action.createNode(Object.fromEntries(inputs)));
writeFileSync('action.yml', action.toString({ lineWidth: 0 }));
writeInputsPage('docs/inputs-and-outputs.md');
