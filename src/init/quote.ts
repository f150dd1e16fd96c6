// A path or a branch's name must stay text in each language that reads it.

import { stringify } from 'yaml';
import { InputError, say } from '../model/message.js';

/** One line of YAML. Version 1.1 also quotes `on` and `yes`, which some readers take for booleans. */
export function yamlText(text: string): string {
  return stringify(text, { version: '1.1', lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true }).trimEnd();
}

/** GitHub reads a branch filter as a pattern. */
export function branchFilter(name: string): string {
  return name.replace(/^!|\+/g, '\\$&');
}

/** Refuses a path that GitHub would read as an expression or a glob, since no quoting prevents that. */
export function workflowPath(path: string): string {
  if (/\$\{\{|[*?[\]\\\p{Cc}]|\s$/u.test(path)) {
    throw new InputError(
      say`A workflow would read the path ${path} as a pattern or an expression. Give the file a plainer name.`,
    );
  }
  return /^[\w.]/.test(path) ? path : `./${path}`;
}
