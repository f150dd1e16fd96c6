import { type Project, TOOL_SETUPS, type ToolSetup } from './project.js';

const OPENAI = { named: /openai/i, secret: 'OPENAI_API_KEY', pypi: 'openai' };

const PROVIDERS = [
  OPENAI,
  { named: /anthropic|claude/i, secret: 'ANTHROPIC_API_KEY', pypi: 'anthropic' },
  { named: /gemini|google[-/]gen/i, secret: 'GOOGLE_API_KEY', pypi: 'google-genai' },
];

/** Those that the project's packages and eval configs name. */
function providersNamedIn({ repository, folder, npmPackages, pythonFiles }: Project) {
  const configs = repository
    .files(folder, ...TOOL_SETUPS.flatMap(({ modelConfigs = [] }) => modelConfigs))
    .map((file) => repository.text(folder, file));
  const text = [...npmPackages, ...pythonFiles.values(), ...configs].join('\n');
  return PROVIDERS.filter(({ named }) => named.test(text));
}

/** The tool's own keys, and those of the providers that the project names. With neither, the commonest. */
export function likelySecrets(project: Project, { secrets }: ToolSetup): string[] {
  const named = providersNamedIn(project).map(({ secret }) => secret);
  return [...new Set([...named, ...(secrets ?? (named.length > 0 ? [] : [OPENAI.secret]))])];
}

export function providerPackages(project: Project): string[] {
  const named = providersNamedIn(project);
  return (named.length > 0 ? named : [OPENAI]).map(({ pypi }) => pypi);
}
