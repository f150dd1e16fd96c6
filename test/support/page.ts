import { cli } from './cli.js';

/** What a page hands to its script. */
export const tableIn = (page) =>
  JSON.parse(/<script type="application\/json" id="data">(.*?)<\/script>/s.exec(page)[1]);

export async function pageOf(args, files) {
  return (await cli([...args, '--format', 'html'], files)).stdout;
}
