import { InputError } from '../../model/input-error.js';
import { say } from '../../model/message.js';
import type { Command } from '../command.js';
import { gateCommand } from './gate.js';

export const compareCommand: Command = {
  ...gateCommand,
  usage: 'compare BASE HEAD',
  summary: 'The same as HEAD --base BASE --fail-on-regression.',
  inputsFor([base, head, extra]) {
    if (base === undefined || head === undefined || extra !== undefined) {
      throw new InputError(
        say`\`liftgate compare\` takes two paths: the base run, then this one. For a run of several files, name their folder or quote a glob.`,
      );
    }
    return [
      ['base', base],
      ['results', head],
      ['fail-on-regression', 'true'],
    ];
  },
};
