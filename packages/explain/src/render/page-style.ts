/** A wide window has the findings beside the chart and the listings. A narrow one has those below, one screen tall. */
export const PAGE_STYLE = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --text: #1d2330; --faint: #626b7c; --rule: #dfe2e8;
  --name: #0b66c3; --good: #18794e; --bad: #cf2e2e; --live: #9cc3ef; --reload: #b26a00;
  --loop: #7c5cff14; --linked: #ffd54a33; --current: #ffd54aaa;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #101319; --card: #191d26; --text: #e3e7ee; --faint: #98a1b3; --rule: #2c3240;
    --name: #6cb4ff; --good: #4cc38a; --bad: #ff7070; --live: #2f5c94; --reload: #f1b04c;
    --loop: #a08cff1c; --linked: #ffd54a1c; --current: #ffd54a48;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
:focus-visible { outline: 2px solid var(--name); outline-offset: -2px; }
body { --header: 44px; margin: 0; background: var(--page); color: var(--text); font: 13px/1.5 system-ui, sans-serif; }
h1 { margin: 0; font: 600 18px/1.3 ui-monospace, monospace; overflow-wrap: anywhere; }
h2 { margin: 0; font-size: 13px; }
p { margin: 2px 0; overflow-wrap: anywhere; }
select, button { font: inherit; color: inherit; background: var(--card); border: 1px solid var(--rule); border-radius: 6px; padding: 3px 10px; cursor: pointer; white-space: nowrap; }
button[aria-pressed="true"] { color: var(--name); border-color: var(--name); }
button:disabled { opacity: .45; cursor: default; }
.strong, .bad { font-weight: 600; }
.faint { color: var(--faint); } .name { color: var(--name); } .good { color: var(--good); } .bad { color: var(--bad); }
.card { padding: 10px 12px; min-width: 0; background: var(--card); border: 1px solid var(--rule); border-radius: 10px; }

header { position: sticky; top: 0; z-index: 1; display: flex; gap: 12px; align-items: center; height: var(--header); padding: 0 12px; background: var(--page); }
header span, .pane h2, #status { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
header span { flex: 1 1 auto; }
header select { flex: 0 8 auto; min-width: 90px; text-overflow: ellipsis; }
#jumps, #banks, #tools { display: flex; gap: 4px; }
.framed header > :not(nav) { display: none; }

#findings { padding: 0 12px 12px; }
.cards { display: flex; flex-wrap: wrap; gap: 10px; margin-top: 8px; }
.cards > .card { flex: 1 1 auto; overflow-x: auto; }
.cards p { width: 0; min-width: max(100%, 280px); }
section + section { margin-top: 8px; }
table { border-collapse: collapse; font-size: 12px; font-variant-numeric: tabular-nums; }
td { padding: 1px 8px 1px 0; white-space: nowrap; vertical-align: baseline; }
td:last-child { padding-right: 0; }
td.long { white-space: normal; overflow-wrap: anywhere; min-width: 11ch; }
th { padding-right: 10px; font-weight: normal; text-align: left; }
.note { margin: 10px 2px 0; color: var(--faint); }
#overview { margin-bottom: 12px; }
#overview > div { max-height: 160px; overflow: auto; }
#overview table { width: 100%; }
#overview th { position: sticky; top: 0; background: var(--card); }
#overview :is(td, th) { padding: 1px 4px; }
#overview td { cursor: pointer; }
#overview td:first-child { min-width: 14ch; white-space: normal; }
#overview button + span { white-space: nowrap; }
#overview button { padding: 0; border: 0; border-radius: 0; background: none; color: var(--name); text-align: left; white-space: normal; overflow-wrap: anywhere; }
#overview tr:has([aria-pressed="true"]) { background: var(--linked); box-shadow: inset 2px 0 var(--name); }
.number { text-align: right; }
.bar { display: inline-block; width: 70px; height: 7px; border-radius: 4px; background: var(--rule); overflow: hidden; }
.bar i { display: block; height: 100%; background: currentColor; }

#explorer { display: grid; grid-template: auto minmax(0, 1fr) / minmax(0, 1fr) minmax(0, 1fr); gap: 10px; height: max(100dvh - var(--header), 440px); padding: 0 12px 12px; }
#pressure { grid-column: 1 / -1; }
.toolbar { display: flex; flex-wrap: wrap; gap: 0 12px; align-items: center; }
#tools, .legend { margin-left: auto; }
#status { flex: 1 1 290px; margin: 4px 0 0; }
.legend { color: var(--faint); font-size: 12px; white-space: nowrap; }
#keys, #pressure:has(#chart:focus-visible) .legend { display: none; }
#pressure:has(#chart:focus-visible) #keys { display: inline; }
.legend i { display: inline-block; width: 10px; height: 10px; margin: 0 4px 0 6px; vertical-align: -1px; }
i.live { background: var(--live); } i.over { background: var(--bad); }
i.store, i.reload { width: 3px; background: var(--bad); } i.reload { background: var(--reload); }
i.loop { background: var(--loop); outline: 1px solid var(--rule); }
.legend i.limit { height: 2px; background: var(--text); vertical-align: 3px; }
canvas { display: block; cursor: crosshair; user-select: none; touch-action: pan-y pinch-zoom; }
#plot { height: max(19dvh, 90px); margin-top: 6px; overflow: hidden; }
#ranges { max-height: round(max(14dvh, 48px), 16px); overflow: hidden auto; box-shadow: 0 -1px var(--rule); }
#ranges > div { overflow: clip; }
#ranges canvas { position: sticky; top: 0; }
.pane { display: flex; flex-direction: column; min-height: 0; padding: 8px 0 6px; }
.pane > :not(.listing) { flex: none; padding: 0 12px 4px; }
.listing { flex: 1; min-height: 0; overflow: auto; font: 12px/18px ui-monospace, monospace; }
.listing > div { position: relative; }
.row { position: absolute; min-width: 100%; height: 18px; white-space: pre; tab-size: 4; }
.row span { display: inline-block; min-width: 6ch; padding-right: 1ch; text-align: right; color: var(--faint); user-select: none; }
.row span + span { min-width: 4ch; color: var(--name); }
.row.over span + span, .row em { color: var(--bad); font-style: normal; }
.row.linked { background: var(--linked); }
.row.current { background: var(--current); box-shadow: inset 3px 0 var(--name); }

@media (width >= 1100px) {
  main { display: flex; height: calc(100dvh - var(--header)); }
  #findings { flex: 1; overflow: auto; }
  #findings:has(+ :not([hidden])) { flex: 0 0 clamp(480px, 41%, 640px); }
  #explorer { flex: 1; min-width: 0; padding-left: 0; }
  #jumps, .framed header { display: none; }
  .framed { --header: 12px; padding-top: var(--header); }
}
@media (width < 600px) {
  #explorer { grid-template: auto minmax(0, 2fr) minmax(0, 3fr) / minmax(0, 1fr); gap: 6px; padding: 0 6px 6px; }
  #findings { padding: 0 6px 12px; }
  header { gap: 6px; padding: 0 6px; }
  header:has(select:not([hidden])) > :is(b, span), #pressure h2 { display: none; }
  #plot { height: max(15dvh, 90px); }
  #ranges { max-height: 48px; }
  .bar { width: 40px; }
  .legend { margin: 0; font-size: 11px; }
  .legend i { margin: 0 3px 0 0; }
}
@media (pointer: coarse) {
  select, button { min-width: 36px; min-height: 34px; }
}
`;
