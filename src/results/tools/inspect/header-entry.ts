export { entryPicker } from '../index.js';
