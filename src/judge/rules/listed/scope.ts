// What the entries of `rules` share: the cases that one covers, and what to do where its subject is missing.

import { measuresIn } from '../../../baseline/match/align.js';
import { choiceText, hasTag, isChosen } from '../../../config/case-choice.js';
import { addedIn, type Sourced } from '../../../config/policy.js';
import type { ListedRule } from '../../../config/structures.js';
import { groupsOf } from '../../../model/collections.js';
import { finding } from '../../../model/finding.js';
import { countOf, listOf, type Message, say } from '../../../model/message.js';
import { didYouMean, spelledIn, tagsIn } from '../../../model/names.js';
import { MOST_LACKING } from '../../../model/prepared.js';
import type { CaseTally, Cell } from '../../../model/run.js';
import { hasMeasure } from '../../../model/tally.js';
import { breach, combined, type GatingCell, type Ruling } from '../../rule.js';

/** An entry of `rules`, and the cells that it applies to. */
export interface Application extends Sourced<ListedRule> {
  cells: GatingCell[];
}

export function applications(cells: GatingCell[], isMine: (rule: ListedRule) => boolean): Application[] {
  const all = cells.flatMap((cell) =>
    addedIn(cell.heldTo.layers, ({ rules }) => rules).map((rule) => ({ rule, cell })),
  );
  return groupsOf(all, ({ rule }) => rule.value)
    .map((same) => ({ ...same[0].rule, cells: same.map(({ cell }) => cell) }))
    .filter(({ value }) => isMine(value));
}

export function casesWithin(rule: ListedRule, cell: Cell | undefined): CaseTally[] {
  return [...(cell?.cases.values() ?? [])].filter((tally) => isChosen(rule, tally));
}

/** To follow the name of what a rule is about. */
export function inScope(rule: ListedRule): Message {
  const chosen = choiceText(rule);
  return chosen ? say` in ${chosen}` : say``;
}

/** What a rule is about. */
export interface Concern {
  /** As a sentence names it. */
  said: Message;
  /** Whether a cell has it among the cases that the rule picks. */
  isIn(cell: Cell): boolean;
  /** What the rule may have meant, among a cell's measures. */
  namesIn(cell: Cell): string[];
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

function unknownMeasure({ check, score, effort }: ListedRule, { said, namesIn }: Concern, cells: Cell[]): Message {
  const [typed, known] = [check ?? score ?? effort, cells.flatMap(namesIn)];
  return say`${said}, which is nowhere in these results.${typed === undefined ? say`` : didYouMean(typed, known)}`;
}

/** A rule cannot vouch for the cases that had its measure on the base, and lack it now. */
function onLostCases(cell: GatingCell, { value: rule, origin }: Application, said: Message): Ruling {
  const [base, measure] = [cell.base?.cell, rule.check ?? rule.score];
  const name = base && measure !== undefined ? spelledIn(measuresIn(base), measure) : undefined;
  if (name === undefined) return {};
  const had = casesWithin(rule, cell.cell)
    .flatMap((tally) => base?.cases.get(tally.case.key) ?? [])
    .filter((tally) => hasMeasure(tally, name));
  const lacking = had.filter(({ lost }) => lost?.includes(name)).map((tally) => tally.case.label);
  if (lacking.length === 0) return {};
  const brief = say`${said} is missing in ${countOf(lacking.length, 'case')}`;
  const explanation = say`A rule in ${origin} names ${said}, which ${lacking.length} of the ${had.length} cases that had it on the base now lack: ${listOf(lacking, 3)}. Restore it there.`;
  return lacking.length > MOST_LACKING * had.length
    ? { findings: [breach(cell, 'rule-lapsed', explanation, { blocks: 'error', origin, brief })] }
    : { findings: [finding('doubt', 'rule-lapsed', explanation, { brief })] };
}

/** Judges each cell that has the rule's subject. One that was renamed or dropped must not let the rule lapse. */
export function holdTo(application: Application, concern: Concern, judgeCell: (cell: GatingCell) => Ruling): Ruling {
  const { value: rule, origin, cells } = application;
  const own = cells.map(({ cell }) => cell);
  const holders = new Set(cells.filter(({ cell }) => concern.isIn(cell)));
  const missing = (rule.where && unknownTag(rule, own)) ?? (holders.size === 0 && unknownMeasure(rule, concern, own));
  if (missing) {
    const message = say`A rule in ${origin} names ${missing} Correct the rule, or restore what it names.`;
    const brief = say`a rule names something that the results lack`;
    return { findings: [finding('problem', 'rule-names-nothing', message, { brief })] };
  }
  return combined(
    cells.map((cell): Ruling => {
      if (holders.has(cell)) return combined([judgeCell(cell), onLostCases(cell, application, concern.said)]);
      if (!cell.base || !concern.isIn(cell.base.cell)) return {};
      const explanation = say`A rule in ${origin} names ${concern.said}, which the base run had here and this run lacks. Restore it, or change the rule.`;
      const brief = say`${concern.said} is gone`;
      return { findings: [breach(cell, 'rule-lapsed', explanation, { blocks: 'error', origin, brief })] };
    }),
  );
}
