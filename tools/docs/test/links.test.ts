import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { everyPage } from "./pages.ts";

const prose = (page: string) => readFileSync(page, "utf8").replace(/^```[^]*?^```/gm, "");

function anchorsOf(page: string) {
  const headings = [...prose(page).matchAll(/^#+ (.*)/gm)];
  return headings.map(([, text]) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("every link within the repository leads somewhere", () => {
  const broken = everyPage().flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]+))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
