import { existsSync, readFileSync, statSync } from 'node:fs';
import * as v from 'valibot';
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import { firstLine, InputError, reasonOf, say } from '../model/message.js';
import { refuseLargeJson } from '../results/syntax/json.js';
import { decode } from '../results/syntax/text.js';
import { deepest, faultAt, isObject, type Path } from '../results/syntax/validate.js';
import type { PolicyLayer } from './policy.js';
import { mistakeAt, POLICY_FILE, POLICY_SETTINGS } from './policy-schema.js';
import { SETTINGS, type Settings, settingsOf } from './settings.js';

const MAX_POLICY_BYTES = 1024 ** 2;

/** Keys whose values are keywords, which may be in any letter case. */
const WORD_KEYS = ['gate', 'intervals', 'better', 'effort'];

function readBytes(file: string): Buffer {
  const stats = existsSync(file) ? statSync(file) : undefined;
  if (!stats?.isFile()) {
    throw new InputError(
      say`The policy file ${file} does not exist. Correct \`config\`, and check out the repository before this step.`,
    );
  }
  if (stats.size > MAX_POLICY_BYTES)
    throw new InputError(say`${file} is past the limit of 1 MiB for a policy file. Check \`config\`.`);
  return readFileSync(file);
}

/** The offset of a key in the text, or of its nearest parent if it is missing. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}

function valueAt(content: unknown, path: string): unknown {
  return path.split('.').reduce((value, key) => (isObject(value) ? value[key] : undefined), content);
}

/** The settings of the top level, or of one entry. The whole file has been checked by now. */
function settingsIn(content: unknown): Settings {
  return settingsOf(POLICY_SETTINGS, (name) => {
    const { kind, policy = [] } = SETTINGS[name];
    const written = policy.map((path) => valueAt(content, path)).find((value) => value !== undefined);
    return written === undefined ? undefined : v.parse(kind.schema, written);
  });
}

const Entries = v.object({
  evals: v.optional(v.array(v.looseObject({ match: v.string(), required: v.optional(v.boolean()) })), []),
});

function contentOf(file: string, document: Document): unknown {
  try {
    return document.toJS({
      reviver: (key, value) =>
        WORD_KEYS.includes(String(key)) && typeof value === 'string' ? value.toLowerCase() : value,
    });
  } catch (error) {
    throw faultAt(
      { file },
      say`${reasonOf(error)}. Put quotes around a value that starts with \`*\`, and use fewer aliases.`,
    );
  }
}

/** Reads YAML, and so JSON too. */
export function readPolicyFile(file: string, bytes = readBytes(file)): { top: PolicyLayer; entries: PolicyLayer[] } {
  const text = decode(file, bytes);
  refuseLargeJson(file, text);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: 'error' });
  const lineOf = (path: Path) => lineCounter.linePos(offsetOf(document, path)).line;
  const [syntaxError] = document.errors;
  if (syntaxError) {
    const { line } = lineCounter.linePos(syntaxError.pos[0]);
    throw faultAt({ file, line }, say`${firstLine(syntaxError.message)}. Correct the YAML there.`);
  }
  const content = contentOf(file, document);
  const result = v.safeParse(POLICY_FILE.schema, content);
  if (!result.success) {
    // A misspelt key also shows as a missing one, and the misspelling is what the user needs to hear.
    const issues = result.issues.map(deepest);
    const { issue, path } = issues.find((found) => found.issue.expected === 'never') ?? deepest(result.issues[0]);
    throw faultAt({ file, line: lineOf(path), path }, mistakeAt(path, issue));
  }
  return {
    top: { settings: settingsIn(content), origin: say`${file}` },
    entries: v.parse(Entries, content).evals.map((entry, index) => ({
      settings: settingsIn(entry),
      origin: say`${`${file}:${lineOf(['evals', index])}`}`,
      match: entry.match,
      required: entry.required,
    })),
  };
}
