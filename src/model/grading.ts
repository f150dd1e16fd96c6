// What a results file records of how a case is judged.

export type Aspect = 'check' | 'expected value' | 'grading' | 'judge' | 'rubric' | 'settings' | 'threshold';

/** One fact about a case's grading. An aspect may have several, as when a test has two assertions of one type. */
export interface GradingFact {
  aspect: Aspect;
  /** The check or score that it belongs to, if it is not the whole case's. */
  measure?: string;
  value: string;
  /** Only some attempts show it, such as those that got as far as the judge. Its absence says nothing. */
  incidental?: boolean;
  /** A threshold that is known only to be at most this, since that score passed. */
  atMost?: number;
}

/** `value` may be truncated. `digest` is of the full text. */
export interface KeptFact extends GradingFact {
  digest: string;
}

/** Cases that are graded alike share one of these. */
export type Grading = readonly KeptFact[];

/** The union of two attempts' facts, since one that ended early records fewer. */
export function bothGradings(first: Grading | undefined, second: Grading | undefined): Grading | undefined {
  if (!first || !second || first === second) return first ?? second;
  const keyOf = ({ aspect, measure, digest }: KeptFact) => `${aspect} ${digest} ${measure}`;
  const known = new Set(first.map(keyOf));
  const others = second.filter((fact) => !known.has(keyOf(fact)));
  return others.length > 0 ? [...first, ...others] : first;
}
