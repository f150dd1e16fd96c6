/** The text of `script/`, which `npm run bundle` writes to `dist/page/`. */
declare module '#page-script' {
  const source: string;
  export default source;
}
