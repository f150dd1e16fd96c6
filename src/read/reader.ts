import { layersFor, type Policy, settingIn } from '../model/policy.js';
import type { Run } from '../model/run.js';
import type { JsonDocument } from './syntax/json.js';
import type { XmlElement } from './syntax/xml.js';
import type { ZipEntry } from './syntax/zip.js';

/** A file parsed as far as its syntax goes. */
export type Source =
  | ({ syntax: 'json' } & JsonDocument)
  | { syntax: 'xml'; file: string; root: XmlElement }
  | { syntax: 'zip'; file: string; entries: ZipEntry[] };

export interface ReadOptions {
  policy: Policy;
  arms: string[];
  /** The workspace, which is dropped from the start of absolute test paths. */
  root: string;
}

export interface Reader {
  /** As listed to a user whose file no reader knows. */
  format: string;
  /** The runs in a source of this format; undefined for any other source. */
  read(source: Source, options: ReadOptions): Run[] | undefined | Promise<Run[] | undefined>;
}

export interface Scoring {
  scorer?: string;
  passScore?: number;
}

export function scoringFor({ policy }: ReadOptions, evalId: string): Scoring {
  const layers = layersFor(policy, evalId);
  return { scorer: settingIn(layers, 'scorer')?.value, passScore: settingIn(layers, 'passScore')?.value };
}

export function passOrFail(passed: boolean): 'pass' | 'fail' {
  return passed ? 'pass' : 'fail';
}

/** The slack lets a sum of weights such as 0.7 + 0.1 reach 0.8. */
export function reaches(score: number, passScore = 1): boolean {
  return score >= passScore - 1e-9;
}

export function secondsToMs(seconds: number | null | undefined): number | undefined {
  return typeof seconds === 'number' ? seconds * 1000 : undefined;
}
