/** Text as every reader takes it, and as locations count it: its lines end in `\n`, and it has no byte order mark. */
export function plainText(text: string): string {
  const bare = text.startsWith("\uFEFF") ? text.slice(1) : text;
  return bare.includes("\r") ? bare.replace(/\r\n?/g, "\n") : bare;
}
