// Cuts the operations that the action uses out of GitHub's OpenAPI description, for the fake GitHub.
// Usage: node scripts/extract-openapi.js PATH/TO/@octokit/openapi/generated/api.github.com.json
import { readFileSync, writeFileSync } from 'node:fs';

const OPERATIONS = [
  'issues/list-comments',
  'issues/create-comment',
  'issues/update-comment',
  'issues/delete-comment',
  'pulls/get',
  'pulls/list',
  'repos/list-pull-requests-associated-with-commit',
  'checks/create',
  'checks/list-for-ref',
  'repos/create-commit-status',
  'actions/get-workflow-run',
  'actions/list-workflow-run-artifacts',
  'actions/list-artifacts-for-repo',
  'actions/download-artifact',
  'repos/get-content',
  'git/get-commit',
  'repos/list-commits',
  'repos/get-collaborator-permission-level',
];
const PROSE = ['description', 'example', 'examples', 'title', 'default', 'discriminator'];

const api = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const resolved = (node) =>
  node.$ref
    ? node.$ref
        .split('/')
        .slice(1)
        .reduce((parent, key) => parent[key], api)
    : node;
const definitions = {};

function bare(schema) {
  if (Array.isArray(schema)) return schema.map(bare);
  if (typeof schema !== 'object' || schema === null) return schema;
  if (schema.$ref) {
    const name = schema.$ref.split('/').pop();
    if (!(name in definitions)) {
      definitions[name] = {};
      definitions[name] = bare(resolved(schema));
    }
    return { $ref: `github#/definitions/${name}` };
  }
  const kept = Object.entries(schema).filter(
    ([key]) => !PROSE.includes(key) && !key.startsWith('x-') && (key !== 'nullable' || schema.type),
  );
  const mapValues = (object) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, bare(value)]));
  return Object.fromEntries(kept.map(([key, value]) => [key, key === 'properties' ? mapValues(value) : bare(value)]));
}

const jsonOf = (node) => bare(node && resolved(node).content?.['application/json']?.schema);
const operations = {};
for (const [path, methods] of Object.entries(api.paths)) {
  for (const [method, operation] of Object.entries(methods)) {
    if (!OPERATIONS.includes(operation.operationId)) continue;
    const query = operation.parameters.map(resolved).filter((parameter) => parameter.in === 'query');
    const [status, reply] = Object.entries(operation.responses)[0];
    operations[operation.operationId] = {
      method: method.toUpperCase(),
      path,
      query: Object.fromEntries(query.map(({ name, schema }) => [name, bare(schema)])),
      body: jsonOf(operation.requestBody),
      status: Number(status),
      reply: jsonOf(reply),
    };
  }
}
const source = `${api.info.title} ${api.info.version}, (c) GitHub, ${api.info.license.name} licence`;
writeFileSync('test/fixtures/github/openapi.json', `${JSON.stringify({ source, operations, definitions })}\n`);
