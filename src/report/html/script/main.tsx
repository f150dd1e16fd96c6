/// <reference lib="dom" />
// The page's script. The build bundles this folder into one text, which each page holds.

import { render } from 'preact';
import type { CaseTable } from '../case-table/data.js';
import { Cases } from './cases.js';

const [section, data] = [document.getElementById('cases'), document.getElementById('data')];
if (section && data) {
  // The page's own writer made this.
  const table: CaseTable = JSON.parse(data.textContent);
  section.hidden = false;
  render(<Cases table={table} />, section);
}
