export type { EvalChange } from '../../model/prepared.js';
