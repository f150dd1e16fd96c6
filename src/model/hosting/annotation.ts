/** A failure as it is pinned to a file, in the log or on a check run. Its text is already safe to log. */
export interface Annotation {
  title: string;
  message: string;
  path?: string;
  line?: number;
}
