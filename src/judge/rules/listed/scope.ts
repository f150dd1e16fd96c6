// What the entries of `rules` share: the cases that one covers, and what to do where its subject is missing.

import { addedIn, type Sourced } from '../../../config/policy.js';
import type { ListedRule } from '../../../config/structures.js';
import { entryOf } from '../../../model/collections.js';
import { finding } from '../../../model/finding.js';
import { type Message, say } from '../../../model/message.js';
import { didYouMean, fold } from '../../../model/names.js';
import type { CaseTally, Cell } from '../../../model/run.js';
import { tagsIn } from '../../../model/tags.js';
import { choiceText, hasTag, isChosen } from '../../case-choice.js';
import { combined, type GatingCell, type Ruling } from '../../rule.js';

/** An entry of `rules`, and the cells that it applies to. */
export interface Application extends Sourced<ListedRule> {
  cells: GatingCell[];
}

export function applications(cells: GatingCell[], isMine: (rule: ListedRule) => boolean): Application[] {
  const found = new Map<ListedRule, Application>();
  for (const cell of cells) {
    for (const rule of addedIn(cell.terms.layers, ({ rules }) => rules).filter(({ value }) => isMine(value))) {
      entryOf(found, rule.value, () => ({ ...rule, cells: [] })).cells.push(cell);
    }
  }
  return [...found.values()];
}

export function casesWithin(rule: ListedRule, cell: Cell | undefined): CaseTally[] {
  return [...(cell?.cases.values() ?? [])].filter((tally) => isChosen(rule, tally));
}

/** To follow the name of what a rule is about. */
export function inScope(rule: ListedRule): Message {
  const chosen = choiceText(rule);
  return chosen ? say` in ${chosen}` : say``;
}

/** A name as the cell spells it. */
export function spelledIn(names: Iterable<string>, wanted: string): string {
  return [...names].find((name) => fold(name) === fold(wanted)) ?? wanted;
}

/** What a rule is about. */
export interface Concern {
  /** As a sentence names it. */
  said: Message;
  /** Whether a cell has it within the rule's `where` and `case`. */
  isIn(cell: Cell): boolean;
  suggestion(cells: Cell[]): Message;
}

function unknownTag({ where = {} }: ListedRule, cells: Cell[]): Message | undefined {
  const tags = tagsIn(cells);
  for (const [name, values] of Object.entries(where)) {
    const unknown = [values].flat().find((value) => !hasTag(tags, name, value));
    if (unknown === undefined) continue;
    const asked = `${name}: ${unknown}`;
    return say`the tag ${asked}, which no case has.${didYouMean(asked, new Set(tags.map((tag) => tag.join(': '))))}`;
  }
  return undefined;
}

/** Judges each cell that has the rule's subject. One that was renamed or dropped must not let the rule lapse. */
export function holdTo(
  { value: rule, origin, cells }: Application,
  concern: Concern,
  judgeCell: (cell: GatingCell) => Ruling,
): Ruling {
  const own = cells.map(({ cell }) => cell);
  const holders = new Set(cells.filter(({ cell }) => concern.isIn(cell)));
  const missing =
    (rule.where && unknownTag(rule, own)) ??
    (holders.size === 0
      ? say`${concern.said}, which is nowhere in these results.${concern.suggestion(own)}`
      : undefined);
  if (missing) {
    const message = say`A rule in ${origin} names ${missing} Correct the rule, or restore what it names.`;
    return {
      findings: [
        finding('problem', 'rule-names-nothing', message, { brief: say`a rule names something that the results lack` }),
      ],
    };
  }
  return combined(
    cells.map((cell): Ruling => {
      if (holders.has(cell)) return judgeCell(cell);
      if (!cell.base || !concern.isIn(cell.base.cell)) return {};
      const explanation = say`A rule in ${origin} names ${concern.said}, which the base run had here and this run lacks. Restore it, or change the rule.`;
      return {
        breaches: [
          {
            cell,
            outcome: 'error',
            reason: { kind: 'rule-lapsed', origin },
            brief: say`${concern.said} is gone`,
            explanation,
          },
        ],
      };
    }),
  );
}
