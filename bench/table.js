export function printTable(titles, rows, textColumns = 1) {
  for (const row of [titles, titles.map((_, index) => (index >= textColumns ? '--:' : '---')), ...rows])
    console.log(`| ${row.join(' | ')} |`);
  console.log();
}
