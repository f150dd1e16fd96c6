// Writes everything that is generated and committed: dist/, the policy file's schema, and the inputs of action.yml.

import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import ncc from '@vercel/ncc';
import { minify } from 'terser';
import { parseDocument } from 'yaml';
import { POLICY_FILE } from '../build/config/policy-schema.js';
import { INPUTS, inputName, SETTINGS } from '../build/config/settings.js';
import { licencesOf } from './licences.js';

// ncc's own minifier keeps unused code, and skips the chunks that are loaded on demand.
const shrink = async (source) =>
  (await minify(String(source), { toplevel: true, keep_classnames: true, format: { comments: false } })).code;

rmSync('dist', { recursive: true, force: true });
for (const entry of ['action', 'cli']) {
  const { code, assets, stats } = await ncc(resolve(`build/${entry}/index.js`), {
    cache: false,
    quiet: true,
    esm: false,
  });
  mkdirSync(`dist/${entry}`, { recursive: true });
  for (const [name, { source }] of Object.entries({ ...assets, 'index.js': { source: code } })) {
    writeFileSync(`dist/${entry}/${name}`, name.endsWith('.js') ? await shrink(source) : source);
  }
  writeFileSync(
    `dist/${entry}/licenses.txt`,
    licencesOf([...stats.compilation.modules].map((module) => module.resource)),
  );
}
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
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
