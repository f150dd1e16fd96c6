export { type Coverage, coverageFinder, coveragesOf } from '../judge/coverage.js';
