export const PAGE_STYLE = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --text: #1d2330; --faint: #626b7c; --rule: #dfe2e8;
  --name: #0b66c3; --good: #18794e; --bad: #cf2e2e; --live: #9cc3ef; --reload: #b26a00;
  --loop: #7c5cff14; --linked: #ffd54a55;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #101319; --card: #191d26; --text: #e3e7ee; --faint: #98a1b3; --rule: #2c3240;
    --name: #6cb4ff; --good: #4cc38a; --bad: #ff7070; --live: #2f5c94; --reload: #f1b04c;
    --loop: #a08cff1c; --linked: #ffd54a30;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0 auto; padding: 14px 20px; max-width: 1700px; background: var(--page); color: var(--text); font: 13px/1.5 system-ui, sans-serif; }
header, .toolbar { display: flex; flex-wrap: wrap; gap: 6px 12px; align-items: center; }
header select { margin-left: auto; max-width: 100%; }
select, button { font: inherit; color: inherit; background: var(--card); border: 1px solid var(--rule); border-radius: 6px; padding: 3px 10px; cursor: pointer; }
button[aria-pressed="true"] { color: var(--name); border-color: var(--name); }
button:disabled { opacity: .45; cursor: default; }
#banks { display: flex; gap: 4px; }
h1 { margin: 10px 0 0; font: 600 22px/1.3 ui-monospace, monospace; overflow-wrap: anywhere; }
h2 { margin: 0; font-size: 13px; overflow-wrap: anywhere; }
p { margin: 2px 0; overflow-wrap: anywhere; }
.cards, .panes { display: flex; flex-wrap: wrap; gap: 0 12px; }
.card { margin-top: 12px; padding: 12px 14px; min-width: 0; background: var(--card); border: 1px solid var(--rule); border-radius: 10px; }
.cards > .card { flex: 1 1 auto; overflow-x: auto; }
.cards p { width: 0; min-width: max(100%, 280px); }
.panes > .card { flex: 1 1 420px; }
section + section { margin-top: 10px; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
td { padding: 1px 10px 1px 0; white-space: nowrap; vertical-align: baseline; }
.number { text-align: right; }
.strong, .bad { font-weight: 600; }
.faint { color: var(--faint); } .name { color: var(--name); } .good { color: var(--good); } .bad { color: var(--bad); }
.bar { display: inline-block; width: 90px; height: 7px; border-radius: 4px; background: var(--rule); overflow: hidden; }
.bar i { display: block; height: 100%; background: currentColor; }
.legend { margin-left: auto; color: var(--faint); }
.legend i { display: inline-block; width: 10px; height: 10px; margin: 0 4px 0 10px; vertical-align: -1px; }
i.live { background: var(--live); } i.over { background: var(--bad); }
i.store, i.reload { width: 3px; background: var(--bad); } i.reload { background: var(--reload); }
i.loop { background: var(--loop); outline: 1px solid var(--rule); }
.legend i.limit { height: 2px; background: var(--text); vertical-align: 3px; }
canvas { display: block; cursor: crosshair; user-select: none; }
#chart { margin-top: 8px; }
#ranges { max-height: 192px; overflow: hidden auto; border-top: 1px solid var(--rule); }
#ranges canvas { position: sticky; top: 0; }
#status { margin-top: 6px; white-space: nowrap; overflow: hidden; text-overflow: ellipsis; }
.listing { height: 400px; margin-top: 6px; overflow: auto; font: 12px/18px ui-monospace, monospace; }
.listing > div { position: relative; }
.row { position: absolute; min-width: 100%; height: 18px; white-space: pre; tab-size: 4; }
.row span { display: inline-block; width: 7ch; padding-right: 1.5ch; text-align: right; color: var(--faint); user-select: none; }
.row span + span { width: 5.5ch; color: var(--name); }
.row.over span + span, .row em { color: var(--bad); font-style: normal; }
.row.linked { background: var(--linked); }
`;
