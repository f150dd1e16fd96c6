import * as v from 'valibot';
import { NAME } from '../../config/values.js';
import { InputError } from '../../model/input-error.js';
import { say } from '../../model/message.js';
import { plainText } from '../../report/annotations.js';
import { type Command, POLICY_FILE, SEE_HELP } from '../command.js';
import { print } from '../output.js';

const ACTION = {
  ...NAME,
  schema: v.pipe(v.string(), v.regex(/^(\w[\w.-]*\/[\w./-]+@[\w./+-]+|\.\/[\w./-]*)$/)),
  expects: 'an action and its version, such as `acme/liftgate@v1`',
};

export const initCommand: Command = {
  usage: 'init [RESULTS]',
  summary:
    'Writes GitHub workflows and a policy file for the eval tool in this folder, or for the one that wrote RESULTS. It overwrites nothing.',
  options: [{ name: 'uses', takes: 'ACTION', group: 'Init', help: 'Where the action is, as `OWNER/liftgate@v1`.' }],
  inputsFor([path, extra]) {
    if (extra !== undefined)
      throw new InputError(say`\`liftgate init\` takes one results file, but was also given ${extra}. ${SEE_HELP}`);
    return path === undefined ? [] : [['results', path]];
  },
  async run(inputs) {
    const { setUp } = await import('../../init/set-up.js');
    const lines = await setUp(inputs.value('results', NAME), POLICY_FILE, inputs.value('uses', ACTION));
    await print(`${lines.map(plainText).join('\n')}\n`);
    return 0;
  },
};
