import * as v from 'valibot';
import { InputError } from '../model/input-error.js';
import { type Message, say, trusted } from '../model/message.js';
import { INPUTS, inputName, SETTINGS, type SettingName, type Settings, settingsOf, type Values } from './settings.js';
import { correction, spelledValue, type ValueKind } from './values.js';

/** Reads named settings from text. An empty one is unset; a malformed one is refused, never defaulted. */
export class Inputs {
  constructor(
    private readonly lookUp: (name: string) => string | undefined,
    /** What these are to the user, such as "the step's inputs". */
    readonly origin: Message,
  ) {}

  get<Name extends SettingName>(name: Name): Values[Name] | undefined {
    return this.value(inputName(name), SETTINGS[name].kind);
  }

  /** For an option that only one command has, and so is not in the table. */
  value<Value>(name: string, kind: ValueKind<Value>): Value | undefined {
    const text = this.lookUp(name)?.trim();
    if (!text) return undefined;
    const value = (kind.fromText ?? spelledValue)(text);
    const result = v.safeParse(kind.schema, value);
    if (result.success) return result.output;
    throw new InputError(
      say`\`${trusted(name)}\` cannot be ${text}, as set in ${this.origin}. ${correction(kind, value)}`,
    );
  }

  /** The inputs that are also keys of the policy file. */
  policySettings(): Settings {
    return settingsOf(
      INPUTS.filter((name) => SETTINGS[name].policy),
      (name) => this.get(name),
    );
  }
}
