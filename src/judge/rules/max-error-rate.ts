export { maxErrorRate } from './outages.js';
