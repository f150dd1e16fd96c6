import { masked } from './secrets.js';

/** A plain string is our own wording. `code` came from outside, and is only ever shown as code. */
export type Part = string | { code: string; longest?: number };

/** A sentence that remembers which of its parts are untrusted. */
export interface Message {
  text: string;
  parts: Part[];
}

const LONGEST_QUOTE = 240;
const LONGEST_PASTED = 20_000;

/** Cuts out the middle, since both a path's file name and a sentence's start matter. */
export function shorten(whole: string, longest = LONGEST_QUOTE): string {
  const text = masked(whole);
  return text.length <= longest ? text : `${text.slice(0, longest / 2)}…${text.slice(1 - longest / 2)}`;
}

/** Far enough past a cut to see the whole of a secret that straddles it. */
const LONGEST_SECRET = 4000;

export function startOf(text: string, longest: number): string {
  return masked(text.slice(0, longest + LONGEST_SECRET)).slice(0, longest);
}

function append(message: Message, piece: string | Message): Message {
  if (typeof piece !== 'string') for (const part of piece.parts) message.parts.push(part);
  else if (piece) message.parts.push(piece);
  message.text += typeof piece === 'string' ? piece : piece.text;
  return message;
}

/** Outside text that is never cut short, since it is to be pasted. */
export function verbatim(text: string): Message {
  const code = masked(text);
  return { text: `\`${code}\``, parts: [code.length > LONGEST_QUOTE ? { code, longest: LONGEST_PASTED } : { code }] };
}

/** Builds a message. Every interpolated string is treated as untrusted. */
export function say(wording: TemplateStringsArray, ...values: (string | number | Message)[]): Message {
  const message = trusted(wording[0] ?? '');
  for (let index = 0; index < values.length; index++) {
    const value = values[index] ?? '';
    append(
      message,
      typeof value === 'string' ? verbatim(shorten(value)) : typeof value === 'number' ? grouped(value) : value,
    );
    append(message, wording[index + 1] ?? '');
  }
  return message;
}

/** Marks a computed string as our own wording. Never pass it text from outside. */
export function trusted(text: string): Message {
  return { text, parts: text ? [text] : [] };
}

/** For a title or a label, which cannot show code. */
export function unmarked({ text }: Message): string {
  return text.replaceAll('`', '');
}

export function joined(messages: Message[], separator: string): Message {
  return messages.reduce(
    (all, message, index) => append(append(all, index > 0 ? separator : ''), message),
    trusted(''),
  );
}

export function listOf(items: readonly (string | Message)[], most = 5): Message {
  const shown = joined(
    items.slice(0, most).map((item) => say`${item}`),
    ', ',
  );
  return items.length > most ? say`${shown} and ${items.length - most} more` : shown;
}

export function countOf(count: number, one: string, many = `${one}s`): Message {
  return say`${count} ${trusted(count === 1 ? one : many)}`;
}

export function distinct(messages: Message[]): Message[] {
  return [...new Map(messages.map((message) => [message.text, message])).values()];
}

/** A whole number with thousands separators. Any other keeps all its decimals. */
export function grouped(value: number): string {
  return value >= 1000 && Number.isInteger(value) ? value.toLocaleString('en-US') : String(value);
}

/** Only the first line of a reason is kept: the rest tends to be model output. */
export function firstLine(text: string): string {
  const line = startOf(/\S[^\r\n]*/.exec(text)?.[0] ?? '', 161);
  return line.length > 160 ? `${line.slice(0, 159)}…` : line.trimEnd();
}

/** A fault that the user can fix. Its message names the file, the place and the fix. */
export class InputError extends Error {
  constructor(readonly explanation: Message) {
    super(explanation.text);
  }
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function explanationOf(error: unknown): Message {
  if (error instanceof InputError) return error.explanation;
  return say`liftgate stopped on an unexpected fault: ${reasonOf(error)}. Please report it with the results file.`;
}
