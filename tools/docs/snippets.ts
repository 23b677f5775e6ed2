/** The examples in a page of Markdown. A `text` block straight after one is what it prints. */
export interface Snippet {
  readonly language: string;
  readonly code: string;
  readonly prints: string | undefined;
}

export function snippetsOf(markdown: string, ...languages: readonly string[]): Snippet[] {
  return [...markdown.matchAll(/^```(\w+)\n([^]*?)^```\n(?:\n```text\n([^]*?)^```)?/gm)]
    .filter(([, language]) => languages.includes(language))
    .map((match) => ({ language: match[1], code: match[2], prints: match.at(3)?.trimEnd() }));
}
