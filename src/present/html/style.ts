export const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1c2230; --dim: #5b6577; --line: #dfe3ea; --accent: #2b59d0; --bad: #c62839; --good: #147a45; --warn: #9a6200; --calm: #cfe6d8 }
@media (prefers-color-scheme: dark) { :root { --page: #0f1218; --card: #181c25; --ink: #e7eaf0; --dim: #9aa4b6; --line: #2b3240; --accent: #82a6ff; --bad: #ff7b86; --good: #58c98b; --warn: #e8b04b; --calm: #23402f } }
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif }
main { max-width: 1040px; margin: auto; padding: 20px 12px 48px }
section, figure { margin: 0 0 16px; padding: 16px clamp(12px, 3vw, 24px); background: var(--card); border: 1px solid var(--line); border-radius: 12px; min-width: 0 }
h1 { margin: 4px 0 16px; font-size: clamp(20px, 4vw, 27px); line-height: 1.3 }
h2, figcaption { margin: 0 0 10px; font-size: 16px; font-weight: 600 }
figcaption::first-letter { text-transform: uppercase }
code { padding: 1px 5px; border-radius: 5px; background: var(--page); font: .9em ui-monospace, monospace; overflow-wrap: anywhere }
td code { overflow-wrap: break-word }
a { color: var(--accent) }
small, .small, output { color: var(--dim); font-size: 13px }
td small { display: block }
.quote { padding: 6px 12px; border-left: 3px solid var(--warn); background: var(--page) }
.mark { display: inline-grid; place-items: center; width: 1.25em; height: 1.25em; border-radius: 50%; background: var(--dim); color: var(--card); font-size: .85em; font-weight: 700; line-height: 1 }
.mark.pass { background: var(--good) } .mark.fail, .mark.error { background: var(--bad) } .mark.warning { background: var(--warn) }
.scroll { overflow-x: auto; margin: 12px 0 }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 7px 10px; border-bottom: 1px solid var(--line) }
th { color: var(--dim); font-size: 13px; font-weight: 600 }
.left { text-align: left } .right { text-align: right; white-space: nowrap }
#cases td.left { min-width: 120px }
.broke td:first-child { box-shadow: inset 3px 0 var(--bad); font-weight: 600 }
summary { padding: 6px 0; cursor: pointer; font-weight: 500 }
button, input { font: inherit; color: inherit }
th button { padding: 6px 0; border: 0; background: none; cursor: pointer }
[aria-sort=ascending] button::after { content: " ↑" } [aria-sort=descending] button::after { content: " ↓" }
.controls { display: flex; flex-wrap: wrap; gap: 10px 18px; align-items: center }
[type=search], #more { padding: 8px 12px; border: 1px solid var(--dim); border-radius: 8px; background: var(--page) }
[type=search] { flex: 1 1 220px }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(400px, 100%), 1fr)); gap: 0 16px; align-items: start }
.wide { grid-column: 1 / -1 }
figure > svg { width: 100%; height: auto }
svg text { fill: var(--ink); font-size: 13px } svg .tick { fill: var(--dim); font-size: 12px }
.span { width: 140px; height: 16px; vertical-align: middle }
.spark { color: var(--accent); font-family: ui-monospace, monospace; white-space: nowrap }
.rule { stroke: var(--line) } .zero { stroke: var(--dim) }
.plain { color: var(--accent) } .worse { color: var(--bad) } .better { color: var(--good) }
.bar { stroke: currentColor; stroke-width: 3; stroke-linecap: round; opacity: .6 } .dot { fill: currentColor }
.band { fill: var(--accent); opacity: .16 } .trace { fill: none; stroke: var(--accent); stroke-width: 2 }
@media (max-width: 520px) { th, td { padding: 6px 5px; font-size: 13px } td small { white-space: normal } figure > svg text, figure > svg .tick { font-size: 15px } }
.passed { fill: var(--calm) } .failed { fill: var(--bad) }
`;
