import type { Report } from '../../model/report.js';
import type { Block } from '../blocks.js';

export function historyLine(_report: Report): Block[] {
  return [];
}
