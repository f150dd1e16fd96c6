// Writes everything that is generated and committed: dist/, the policy file's schema, and the inputs of action.yml.

import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { toJsonSchema } from '@valibot/to-json-schema';
import { build } from 'rolldown';
import { parseDocument } from 'yaml';
import { POLICY_FILE } from '../build/config/policy-schema.js';
import { INPUTS, inputName, SETTINGS } from '../build/config/settings.js';
import { licencesOf } from './licences.js';

rmSync('dist', { recursive: true, force: true });
for (const entry of ['action', 'cli']) {
  const { output } = await build({
    input: `build/${entry}/index.js`,
    platform: 'node',
    output: {
      dir: `dist/${entry}`,
      // CommonJS starts about 10 ms sooner than an ES module.
      format: 'cjs',
      // Without a hash, a change to one chunk renames no other.
      chunkFileNames: '[name].chunk.js',
      externalLiveBindings: false,
      comments: false,
      minify: {
        compress: { keepNames: { class: true, function: false } },
        mangle: { keepNames: { class: true, function: false } },
      },
    },
  });
  writeFileSync(`dist/${entry}/licenses.txt`, licencesOf(output.flatMap(({ moduleIds = [] }) => moduleIds)));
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
