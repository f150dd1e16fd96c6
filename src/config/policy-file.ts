import { readFileSync } from 'node:fs';
import { distance } from 'fastest-levenshtein';
import * as v from 'valibot';
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import { statOf } from '../collect/find/on-disk.js';
import { InputError, reasonOf } from '../model/input-error.js';
import { firstLine, type Message, ours, say } from '../model/message.js';
import { refuseDeepJson } from '../read/syntax/nesting.js';
import { decode } from '../read/syntax/text.js';
import { deepest, faultAt, type Path } from '../read/validate/schema.js';
import type { PolicyLayer, Settings } from './policy.js';
import { KINDS, PolicyFile } from './policy-schema.js';
import { correction } from './values.js';

const MAX_POLICY_BYTES = 1024 ** 2;

function readText(file: string): string {
  const stats = statOf(file);
  if (!stats?.isFile()) {
    throw new InputError(
      say`The policy file ${file} does not exist. Correct \`config\`, and check out the repository before this step.`,
    );
  }
  if (stats.size > MAX_POLICY_BYTES)
    throw new InputError(say`${file} is past the limit of 1 MiB for a policy file. Check \`config\`.`);
  const bytes = readFileSync(file);
  refuseDeepJson(file, bytes);
  return decode(file, bytes);
}

/** Where a key stands in the text, or else the nearest thing around it. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}

function nearestKey(keys: string[], inEntry: boolean): string {
  const plain = (key: string) => key.toLowerCase().replace(/[-_]/g, '');
  const typed = plain(keys.at(-1) ?? '');
  const parent = keys.slice(0, -1).join('.');
  // The right name in the wrong place is as good a match as any, and a sibling wins a tie.
  const cost = (key: string) => {
    const steps = key.split('.');
    return (
      Math.min(distance(typed, plain(steps.at(-1) ?? '')), distance(typed, plain(steps.join('')))) +
      (steps.slice(0, -1).join('.') === parent ? 0 : 0.5)
    );
  };
  const known = Object.keys(KINDS).filter((key) => (inEntry ? key !== 'evals' : key !== 'match' && key !== 'required'));
  return known.reduce((best, key) => (cost(key) < cost(best) ? key : best));
}

function problemOf(issue: v.BaseIssue<unknown>, path: Path): Message {
  const inEntry = path[0] === 'evals' && path.length > 2;
  const keys = (inEntry ? path.slice(2) : path).filter((step) => typeof step === 'string');
  if (issue.expected === 'never') {
    if (!inEntry && (keys[0] === 'match' || keys[0] === 'required'))
      return say`this key belongs in an entry of \`evals\`.`;
    return say`this key is unknown. Did you mean \`${ours(nearestKey(keys, inEntry))}\`?`;
  }
  const kind = KINDS[keys.join('.')];
  const fix = kind ? correction(kind, issue.input) : say`A policy file holds keys such as \`gate\` and \`compare\`.`;
  return issue.input === undefined ? say`this key is missing. ${fix}` : say`found ${issue.received}. ${fix}`;
}

function settingsOf({ compare, ...rules }: v.InferOutput<typeof PolicyFile>): Settings {
  const { gate, failOnWorse, maxErrorRate, reportOnly, scorer, passScore, control = compare?.control } = rules;
  return {
    gate,
    failOnWorse,
    maxErrorRate,
    reportOnly,
    scorer,
    passScore,
    control,
    compareGate: compare?.gate,
    minLift: compare?.minLift,
  };
}

function contentOf(file: string, document: Document): unknown {
  try {
    return document.toJS({
      reviver: (key, value) => (key === 'gate' && typeof value === 'string' ? value.toLowerCase() : value),
    });
  } catch (error) {
    throw faultAt(
      { file },
      say`${reasonOf(error)}. Put quotes around a value that starts with \`*\`, and use fewer aliases.`,
    );
  }
}

/** Reads YAML, and so JSON too. */
export function readPolicyFile(file: string): { top: PolicyLayer; entries: PolicyLayer[] } {
  const lineCounter = new LineCounter();
  const document = parseDocument(readText(file), { lineCounter, prettyErrors: false, merge: true, logLevel: 'error' });
  const lineOf = (path: Path) => lineCounter.linePos(offsetOf(document, path)).line;
  const [syntaxError] = document.errors;
  if (syntaxError) {
    const { line } = lineCounter.linePos(syntaxError.pos[0]);
    throw faultAt({ file, line }, say`${firstLine(syntaxError.message)}. Correct the YAML there.`);
  }
  const result = v.safeParse(PolicyFile, contentOf(file, document));
  if (!result.success) {
    // A misspelt key also shows as a missing one, and the misspelling is what the user needs to hear.
    const issues = result.issues.map(deepest);
    const { issue, path } = issues.find((found) => found.issue.expected === 'never') ?? deepest(result.issues[0]);
    throw faultAt({ file, line: lineOf(path), path }, problemOf(issue, path));
  }
  return {
    top: { settings: settingsOf(result.output), origin: say`${file}` },
    entries: (result.output.evals ?? []).map((entry, index) => ({
      settings: settingsOf(entry),
      origin: say`${`${file}:${lineOf(['evals', index])}`}`,
      match: entry.match,
      required: entry.required,
    })),
  };
}
