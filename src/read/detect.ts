import { claudePluginEval } from './formats/claude-plugin-eval.js';
import { harbor } from './formats/harbor.js';
import { inspect } from './formats/inspect/log.js';
import { promptfoo } from './formats/promptfoo/output.js';
import { rows } from './formats/rows.js';
import { skillCreator } from './formats/skill-creator.js';
import { jest } from './formats/unit-tests/jest.js';
import { junit } from './formats/unit-tests/junit.js';
import type { Reader } from './reader.js';

/** The readers after reeval's, in the order that they are tried. Rows has the loosest shape, so it comes last. */
export const OTHER_READERS: Reader[] = [promptfoo, claudePluginEval, inspect, junit, jest, skillCreator, harbor, rows];
