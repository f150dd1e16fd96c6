export { crashedGroups } from './outages.js';
