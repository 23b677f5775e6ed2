/** Turns a stretch of the file into YAML nodes that know where they are. */
import { EVENT_ID, getScalarValue, parseEvents, SCALAR_STYLE, YAMLException, type Event } from "js-yaml";
import { MAX_YAML_DEPTH } from "../limits.ts";
import { NOT_MIR_HINT, TextError } from "../source.ts";
import { expandTabs, type Excerpt } from "./tabs.ts";
import type { YamlMapping, YamlNode } from "./node.ts";

const TAB_INDENT = /^ *\t/m;
/** Tabs that are taken too wide make malformed YAML, whereas too narrow ones can move a key outwards. */
const TAB_WIDTHS = [8, 4, 2];

/** `origin` is the offset of `text` in the file. */
export function readNode(text: string, origin: number): YamlNode {
  const readings = TAB_INDENT.test(text)
    ? TAB_WIDTHS.map((width) => expandTabs(text, origin, width))
    : [{ text, locate: (offset: number): number => origin + offset }];
  let failure: unknown;
  for (const reading of readings) {
    try {
      const events = scan(reading);
      return events.length === 0
        ? { kind: "scalar", text: "", start: origin }
        : new NodeBuilder(events, reading).node();
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

/** The entries of the mapping that `text` holds. */
export function readEntries(text: string, origin: number): YamlMapping["entries"] {
  const node = readNode(text, origin);
  if (node.kind === "mapping") return node.entries;
  if (node.kind === "scalar" && node.text === "") return [];
  throw new TextError(node.start, "expected a function's keys, such as 'name: f'", NOT_MIR_HINT);
}

function scan({ text, locate }: Excerpt): Event[] {
  try {
    return parseEvents(text, { maxDepth: MAX_YAML_DEPTH });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const position = Math.min(error.mark?.position ?? 0, text.length - 1);
    throw new TextError(locate(position), `malformed YAML: ${error.reason}`);
  }
}

class NodeBuilder {
  /** The first event opens the document. */
  private index = 1;
  /** An empty value has no place of its own, so it takes that of what came before it. */
  private lastStart: number;

  constructor(
    private readonly events: readonly Event[],
    private readonly excerpt: Excerpt,
  ) {
    this.lastStart = excerpt.locate(0);
  }

  node(): YamlNode {
    const { locate } = this.excerpt;
    const event = this.events[this.index++];
    switch (event.type) {
      case EVENT_ID.SCALAR: {
        if (event.valueStart >= 0) this.lastStart = locate(event.valueStart);
        const isPlain = event.style === SCALAR_STYLE.PLAIN;
        const text = getScalarValue(this.excerpt.text, event);
        return { kind: "scalar", text: isPlain && text === "~" ? "" : text, start: this.lastStart };
      }
      case EVENT_ID.SEQUENCE: {
        const items: YamlNode[] = [];
        while (!this.closes()) items.push(this.node());
        return { kind: "sequence", items, start: locate(event.start) };
      }
      case EVENT_ID.MAPPING:
        return { kind: "mapping", entries: this.entries(), start: locate(event.start) };
      case EVENT_ID.ALIAS:
        throw new TextError(locate(event.anchorStart - 1), "MIR has no YAML aliases", "write the value out");
      default:
        return { kind: "scalar", text: "", start: this.lastStart };
    }
  }

  private entries(): YamlMapping["entries"] {
    const entries = [];
    while (!this.closes()) {
      const key = this.node();
      if (key.kind !== "scalar") throw new TextError(key.start, "expected a key");
      entries.push({ key, value: this.node() });
    }
    return entries;
  }

  private closes(): boolean {
    if (this.events[this.index].type !== EVENT_ID.POP) return false;
    this.index++;
    return true;
  }
}
