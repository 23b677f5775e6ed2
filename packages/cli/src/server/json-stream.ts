/** Cuts a stream into its JSON objects, which may span lines or share one. What stands between them is given too. */
export async function* jsonTexts(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let text = "";
  let depth = 0;
  let isInString = false;
  let isEscaped = false;
  for await (const chunk of chunks) {
    for (const character of chunk) {
      text += character;
      if (isEscaped) isEscaped = false;
      else if (isInString && character === "\\") isEscaped = true;
      else if (character === '"') isInString = !isInString;
      else if (!isInString && character === "{") depth++;
      else if (!isInString && character === "}") depth--;
      if (depth > 0 || (character !== "}" && character !== "\n")) continue;
      if (text.trim() !== "") yield text.trim();
      [text, depth, isInString] = ["", 0, false];
    }
  }
  if (text.trim() !== "") yield text.trim();
}
