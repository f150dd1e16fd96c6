// Writes the manual's tables of inputs from the table of settings.

import { readFileSync, writeFileSync } from 'node:fs';
import { INPUTS, inputName, SETTINGS } from '../build/config/settings.js';

const BETWEEN_MARKERS = /(?<=<!-- inputs:.*-->\n)[\s\S]*(?=<!-- end of inputs -->)/;

function rowOf(name) {
  const { help, default: value } = SETTINGS[name];
  const hasNotableDefault = value !== undefined && value !== 'false';
  return `| \`${inputName(name)}\` | ${help}${hasNotableDefault ? ` Defaults to \`${value}\`.` : ''} |`;
}

function tableOf(group) {
  const rows = INPUTS.filter((name) => SETTINGS[name].group === group).map(rowOf);
  return [`| ${group} | Meaning |`, '| --- | --- |', ...rows].join('\n');
}

export function writeInputsPage(path) {
  const groups = new Set(INPUTS.map((name) => SETTINGS[name].group));
  const tables = [...groups].map(tableOf).join('\n\n');
  const page = readFileSync(path, 'utf8').replace(BETWEEN_MARKERS, () => `\n${tables}\n\n`);
  writeFileSync(path, page);
}
