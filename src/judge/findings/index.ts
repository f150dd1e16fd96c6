import { maybeBroken, recheckFindings } from '../../recheck/results/findings.js';
import type { Finder } from '../judge.js';
import { liftRemarks } from '../lifts/caveats.js';
import { answersIn } from '../questions.js';
import { unknownScoreKeys, unsureDirections } from '../rules/scores.js';
import { baseChanges } from './base-changes.js';
import { erroredBase, lostAttempts, missingRepeats, skippedModels } from './errors.js';
import { blockedEvalChanges, changedMeasures, changedPolicy } from './eval-changes.js';
import { failingNewCases } from './new-cases.js';
import { differentScales, passScoreOffScale } from './scales.js';
import { trades, unmatchedProtection } from './traded.js';
import {
  changedModel,
  dropsWithinAllowance,
  nothingGates,
  risenEffort,
  smallestVisibleDrop,
  unblockedDrops,
  unblockedRegressions,
  untestedCells,
} from './unguarded.js';
import {
  cleanChecksFailing,
  disagreements,
  fallenControls,
  loneControls,
  loneVariants,
  mostlyReplays,
  readingNotes,
  staleFiles,
  uncheckedEvals,
} from './weak-evidence.js';

/** In the order of the report's findings. The first doubt is the one that the heading names. */
export const FINDERS: Finder[] = [
  blockedEvalChanges,
  ({ evidence }) => evidence.findings,
  unblockedRegressions,
  unblockedDrops,
  changedPolicy,
  changedMeasures,
  skippedModels,
  ({ rulings }) => rulings.findings,
  differentScales,
  passScoreOffScale,
  unknownScoreKeys,
  unsureDirections,
  trades,
  recheckFindings,
  fallenControls,
  lostAttempts,
  missingRepeats,
  erroredBase,
  failingNewCases,
  cleanChecksFailing,
  ({ earlier }) => earlier.doubts,
  mostlyReplays,
  staleFiles,
  loneControls,
  loneVariants,
  uncheckedEvals,
  untestedCells,
  nothingGates,
  risenEffort,
  ({ evidence }) => evidence.quarantine.findings,
  unmatchedProtection,
  disagreements,
  liftRemarks,
  baseChanges,
  ({ earlier }) => earlier.remarks,
  ({ judged }) => judged.flatMap(({ report }) => answersIn(report)),
  readingNotes,
  dropsWithinAllowance,
  maybeBroken,
  changedModel,
  smallestVisibleDrop,
];
