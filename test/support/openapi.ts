import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { fixtureJson } from './files.js';

const { operations, definitions } = fixtureJson('github/openapi.json');

const validator = (options) =>
  addFormats(new Ajv({ strict: false, logger: false, ...options })).addSchema({ definitions }, 'github');
const exact = validator({});
const coercing = validator({ coerceTypes: true });

const resolved = (schema) => (schema.$ref ? definitions[schema.$ref.split('/').pop()] : schema);

const PLACEHOLDERS = { 'date-time': '2026-12-01T00:00:00Z', uri: 'http://127.0.0.1/' };

/** `value`, with every field that the schema requires and the test does not care about filled in. */
export function completed(reference, value) {
  const schema = resolved(reference);
  if (value === null || (value === undefined && schema.nullable && !schema.enum)) return null;
  const branches = schema.anyOf ?? schema.oneOf ?? schema.allOf ?? [];
  const branch =
    branches.find((each) => value?.type && resolved(each).properties?.type?.enum?.includes(value.type)) ?? branches[0];
  if (branch && !schema.properties) return completed(branch, value);
  if (schema.type === 'array') return (value ?? []).map((item) => completed(schema.items, item));
  if (schema.properties) {
    const keys = new Set(
      [...(schema.required ?? []), ...Object.keys(value ?? {})].filter((key) => key in schema.properties),
    );
    return Object.fromEntries([...keys].map((key) => [key, completed(schema.properties[key], value?.[key])]));
  }
  return (
    value ??
    schema.enum?.[0] ??
    { string: PLACEHOLDERS[schema.format] ?? 'x', boolean: false, object: {} }[schema.type] ??
    1
  );
}

export function operationFor(method, pathname) {
  for (const [id, operation] of Object.entries(operations)) {
    const match = new RegExp(
      `^${operation.path.replace('{path}', '(?<path>.+)').replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`,
    ).exec(pathname);
    if (match && operation.method === method) return { id, ...operation, parameters: match.groups };
  }
  return undefined;
}

export function violationOf(schema, value, ajv = exact) {
  return schema === undefined || ajv.validate(schema, value) ? undefined : ajv.errorsText();
}

// Ajv compiles a schema anew unless it is given the very same object.
const QUERY_SCHEMAS = Object.fromEntries(
  Object.entries(operations).map(([id, { query }]) => [
    id,
    { type: 'object', properties: query, additionalProperties: false },
  ]),
);

export function requestViolation(operation, query, body) {
  return violationOf(QUERY_SCHEMAS[operation.id], { ...query }, coercing) ?? violationOf(operation.body, body);
}
