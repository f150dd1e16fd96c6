import type { TrailEntry } from '../model/hosting/verdict-trail.js';

const KEPT_VERDICTS = 10;

/**
 * The first line of our comment: `<!-- liftgate key=default verdicts=COMMIT:RUN:ATTEMPT:OUTCOME,… -->`,
 * oldest verdict first. Comments outlive releases, so later ones must go on reading this.
 */
export function markerStart(key: string): string {
  // Escaping hyphens too keeps any key from closing the HTML comment.
  return `<!-- liftgate key=${encodeURIComponent(key).replaceAll('-', '%2D')} `;
}

export function markerOf(key: string, trail: TrailEntry[]): string {
  const verdicts = trail
    .slice(-KEPT_VERDICTS)
    .map(({ commit, run, attempt, outcome }) => `${encodeURIComponent(commit)}:${run}:${attempt}:${outcome}`);
  return `${markerStart(key)}verdicts=${verdicts.join(',')} -->`;
}

export function trailIn(body: string): TrailEntry[] {
  const verdicts = /^<!-- liftgate [^\n]*? verdicts=(\S*)/.exec(body)?.[1] ?? '';
  return verdicts.split(',').flatMap((verdict): TrailEntry[] => {
    const [, commit = '', run, attempt, outcome] = /^(\w*):(\d+):(\d+):(\w+)$/.exec(verdict) ?? [];
    const known = outcome === 'pass' || outcome === 'fail' || outcome === 'error';
    return known ? [{ commit, run: Number(run), attempt: Number(attempt), outcome }] : [];
  });
}

/** Run ids grow with time. A re-run keeps its id, so on one commit the higher attempt is the newer. */
export function isNewer(entry: TrailEntry, than: TrailEntry): boolean {
  if (entry.run === than.run) return entry.attempt > than.attempt;
  return entry.run > than.run && !(entry.commit === than.commit && than.attempt > entry.attempt);
}
