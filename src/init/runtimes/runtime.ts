/** How a job gets a project's language and packages, and runs a program of theirs. */
export interface Runtime {
  /** The action that sets the language up, and the input that picks its version. */
  action: string;
  version: [input: string, value: string];
  /** These install the package manager, once in a job. */
  bootstrap: string[];
  /** These install the project's packages, in `folder`, for one checkout. */
  install: string[];
  folder: string;
  /** Goes before the name of a program that the install brought. */
  launcher: string;
  /** The command for one of package.json's scripts. */
  script?(name: string): string;
}
