/** Names that users type match whatever their letter case, and however their accents are encoded. */
export function fold(name: string): string {
  return name.normalize().toLowerCase();
}

/** `*` stands for any text. Matching piece by piece keeps it linear, unlike a regular expression. */
export function matches(pattern: string, id: string): boolean {
  const [start = '', ...pieces] = fold(pattern).split('*');
  const end = pieces.pop();
  const text = fold(id);
  if (end === undefined) return text === start;
  let position = start.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.startsWith(start) && text.endsWith(end) && position <= text.length - end.length;
}
