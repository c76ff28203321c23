import { raw } from 'hono/html';

export const STYLE = raw(`
:root { color-scheme: light dark; --bg: #f5f3ee; --card: #fffefc; --line: #e3dfd5; --text: #201e1a; --muted: #625d53;
  --info: #1f4fbf; --pass: #186c3c; --warn: #855200; --fail: #b3261e }
@media screen and (prefers-color-scheme: dark) { :root { --bg: #151412; --card: #1d1c19; --line: #302e29; --text: #ece8df;
  --muted: #a9a397; --info: #8fb0ff; --pass: #68cf92; --warn: #edb955; --fail: #ff9185 } }
* { box-sizing: border-box }
body { max-width: 60rem; margin: 0 auto; padding: 2rem 1rem; background: var(--bg); color: var(--text);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1, h3, p { margin: 0 }
h1 { font-size: 1.4rem; line-height: 1.25 }
h2 { margin: 2rem 0 .6rem; font-size: 1.1rem }
h3 { font-size: 1rem }
a { color: var(--info) }
code, pre { font: .86em ui-monospace, Menlo, Consolas, monospace }
pre { margin: .5rem 0 0; padding: .6rem; border-radius: 6px; background: var(--bg); white-space: pre-wrap }
header { display: flex; gap: 1.2rem; align-items: center }
summary { cursor: pointer }
ul { margin: 0; padding: 0; list-style: none }
li { padding: .15rem 0 }
table { width: 100%; border-collapse: collapse }
th, td { padding: .3rem .6rem .3rem 0; text-align: left; vertical-align: top }
tr + tr > * { border-top: 1px solid var(--line) }
th, .figure { white-space: nowrap }
.grade { flex: none; width: 4.5rem; border: 5px solid; border-radius: 50%; font: 700 2.2rem/3.9rem system-ui; text-align: center }
.card { display: grid; grid-template-columns: minmax(0, 1fr); gap: .4rem; align-content: start; margin: .6rem 0; padding: 1rem;
  border: 1px solid var(--line); border-radius: 10px; background: var(--card); break-inside: avoid }
details.card { display: block }
.lanes { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); gap: 0 .6rem }
.lanes li { display: grid; grid-template-columns: 1.4em minmax(0, 1fr) }
.muted, .skip { color: var(--muted) }
.pass, .A, .B { color: var(--pass) }
.warning, .C, .D { color: var(--warn) }
.fail, .error, .F { color: var(--fail) }
.info { color: var(--info) }
footer { margin-top: 2rem }
`);
