// GitHub masks secrets in logs, but never in comments or artifacts. Outside text passes through `masked` before
// it is cut, since half a key can no longer be recognised, and again in every writer, for names that are never cut.

const MASK = '•••';

const SECRET_NAME =
  /((key|secret|passw(or)?d|passphrase|credential)s?|token)(?![a-z])|(^|_)(pass|pat|auth|webhook(_url)?)$|_pwd$/i;
/** These hold where a secret is kept, or a key that is only a label. */
const HARMLESS_NAME = /_(file|path|dir)$|(cache|comment|public)[_-]key|^GIT_CONFIG_KEY_/i;
const SHORTEST_SECRET = 8;

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it removes
const COLOUR_CODE = /\u001b\[[\d;]*m/g;

const KEY_PREFIXES = [
  /[sp]k-(?=[\w-]{20})/, // OpenAI, Anthropic, OpenRouter, DeepSeek, Langfuse
  /(?:gh[pousr]|github_pat|hf|gsk|r8|fw|lsv2|npm|[sr]k_live|[sr]k_test)_(?=\w{20})/, // GitHub, Hugging Face, Groq, …
  /(?:xai|pplx|nvapi|csk|tvly|glpat|xox[a-z])-(?=[\w-]{20})/, // xAI, Perplexity, NVIDIA, …, GitLab, Slack
  /AIza(?=[\w-]{35})|ya29\.(?=[\w-]{20})/, // Google
  /A[KS]IA(?=[A-Z\d]{16})/, // AWS
].map(({ source }) => source);

/** Each captures what leads up to a secret, and then the secret. None backtracks far, so time grows with the text. */
const SHAPES = [
  new RegExp(`((?:(?<![A-Za-z])|(?<=\\\\n))(?:${KEY_PREFIXES.join('|')}))([\\w-]+)`, 'g'),
  /(\beyJ)([\w.-]{40,})/g, // A JSON Web Token
  /(\bbearer\s{1,8}|\bauthorization["']?: ?["']?(?:basic|token) )([\w.~+/=-]{8,})/gi,
  /((?:api[_-]?key|access[_-]?token|client[_-]?secret)["']? ?[:=] {0,8}["']?|[?&](?:key|token)=)([\w-]{16,})/gi,
  /(:\/\/)([\w-]{20,})(?=@)/g, // A token as a URL's user
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)([\w+/=\s\\]+)/g,
];
const URL_PASSWORD = /(:\/\/[^\s:/]*:)[^\s/$][^\s/]*@/g;

/** Words, as in `sk-learn-pipeline-for-reviews` or `Bearer authentication`, have no digit and no capital inside. */
const looksRandom = (text: string) => /\d|.[A-Z]/.test(text);

/** A variable may hold several keys, to be used in turn. */
const listedKeys = (line: string) => (/^[\w, -]+$/.test(line) ? line.split(',') : []);

let fromEnvironment: string[] = [];

/** Learns the values of the variables whose names say that they are secret. The action and the CLI call it first. */
export function learnSecrets(environment: Record<string, string | undefined>): void {
  const lines = Object.entries(environment)
    .filter(([name]) => SECRET_NAME.test(name) && !HARMLESS_NAME.test(name))
    .flatMap(([, value = '']) => value.split('\n').flatMap((line) => [line, ...listedKeys(line)]))
    .map((line) => line.trim())
    .filter((line) => line.length >= SHORTEST_SECRET);
  const spellings = lines.flatMap((line) => [line, JSON.stringify(line).slice(1, -1), encodeURIComponent(line)]);
  // The longest first, in case one holds another.
  fromEnvironment = [...new Set(spellings)].sort((a, b) => b.length - a.length);
}

/** Also drops a terminal's colour codes, which would hide the start of a key or split it. */
export function masked(text: string): string {
  let rest = text.includes('\u001b') ? text.replace(COLOUR_CODE, '') : text;
  if (rest.length < SHORTEST_SECRET) return rest;
  for (const secret of fromEnvironment) rest = rest.replaceAll(secret, MASK);
  for (const shape of SHAPES)
    rest = rest.replace(shape, (whole, lead: string, secret: string) => (looksRandom(secret) ? lead + MASK : whole));
  return rest.replace(URL_PASSWORD, `$1${MASK}@`);
}

const SECRET_ARGUMENT = /((?:key|token|secret|password)[\w-]*(?:=|(?<=--[\w-]+) +))(?!["']?\$)("[^"]*"|'[^']*'|\S+)/gi;

/** A workflow's expression may have put a key straight into a command, where only the flag before it tells. */
export function maskedCommand(command: string): string {
  return masked(command.replace(SECRET_ARGUMENT, `$1${MASK}`));
}
