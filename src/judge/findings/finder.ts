import type { Finding } from '../../model/finding.js';
import type { Judgement } from '../judgement.js';

/** Says something of a run that has been judged. Unlike a rule, it changes no outcome. */
export type Finder = (judgement: Judgement) => Finding[];
