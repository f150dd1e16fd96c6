/** A workflow artifact, which is downloaded only when it is asked for. */
export interface Artifact {
  id: number;
  name: string;
  size: number;
  download(): Promise<Buffer>;
}
