import { refusePast } from '../../../model/limits.js';
import type { ReadCell } from '../../../model/reading.js';
import type { Case, CaseTally, Cell } from '../../../model/run.js';

export function namesIn({ checks, scores }: Cell | CaseTally): number {
  return (checks?.size ?? 0) + (scores?.size ?? 0);
}

/** Counts what one pass over a file adds to memory, and stops it at a limit. */
export class LimitCounter {
  private readonly casesByCell = new Map<ReadCell, number>();
  private attempts = 0;
  private cases = 0;
  private names = 0;
  private details = 0;

  constructor(private readonly file: string) {}

  countAttempt(): void {
    refusePast('attempts', this.file, ++this.attempts);
  }

  /** A case that was met before adds nothing. */
  countCase({ tags }: Case, read: ReadCell): void {
    const added = read.cases.size - (this.casesByCell.get(read) ?? 0);
    if (added === 0) return;
    this.casesByCell.set(read, read.cases.size);
    this.cases += added;
    this.details += tags?.length ?? 0;
    refusePast('cells', this.file, this.casesByCell.size);
    refusePast('cases', this.file, this.cases);
    refusePast('details', this.file, this.details);
  }

  /** Counts the checks and scores that an attempt added to its cell, and to its case in that cell. */
  countTallied(toCell: number, toCase: number): void {
    this.names += toCell;
    this.details += toCase;
    refusePast('names', this.file, this.names);
    refusePast('details', this.file, this.details);
  }
}
