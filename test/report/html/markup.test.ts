import { expect, test } from 'vitest';
import { embeddedJson } from '../../../src/report/html/markup.js';

test('embedded JSON holds nothing that HTML reads, and keeps its value', () => {
  const value = { '</script>': '<!-- <script> &amp; \u2028 \u2029 \\u003c' };
  const { source } = embeddedJson(value);
  expect(source).not.toMatch(/[<>&\u2028\u2029]/);
  expect(JSON.parse(source)).toEqual(value);
});
