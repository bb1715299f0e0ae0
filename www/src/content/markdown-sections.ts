// Cuts Markdown into sections that can each be drawn alone. Text added at the end changes only the last.

/** From this many characters, a section ends where a new block starts. */
const ENOUGH = 4_000;
/** At either of these it ends even within a block. */
const MOST_LINES = 200;
const MOST_CHARACTERS = 20_000;

/** A line, or as much of an endless one as fits. */
const LINE = new RegExp(`[^\\n]{1,${MOST_CHARACTERS}}\\S*\\s?|\\n`, "g");
const FENCE = /^\s*(?:(?:[-+*]|\d+[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
const CONTINUES_A_LIST = /^(\s|[-+*]\s|\d+([.)]\s|[.)]?$))/;
const DEFINITION = /^ {0,3}(\[[^\]]+\]): *\S/;

export function sectionsOf(text: string): string[] {
  const sections: string[] = [];
  const definitions = new Map<string, string>();
  let [start, end, lines] = [0, 0, 0];
  let previous = "";
  let fence: string | undefined;
  /** What opened the table or the code that the line is in. A section that starts within it repeats that. */
  let opening = "";
  let lead = "";

  for (const line of text.match(LINE) ?? []) {
    const startsBlock = !fence && !previous.trim() && !CONTINUES_A_LIST.test(line);
    const isFull = lines >= MOST_LINES || end - start >= MOST_CHARACTERS;
    const mark = FENCE.exec(line)?.[1];
    const closes = fence ? !!mark?.startsWith(fence) && line.trim() === mark : !line.trim();
    const isRule = !fence && !opening && TABLE_RULE.test(line);
    if ((startsBlock && (end - start >= ENOUGH || lines >= MOST_LINES / 2)) || (isFull && !closes && !isRule)) {
      sections.push(lead + text.slice(start, end));
      [start, lines, lead] = [end, 0, opening];
    }

    if (closes) [fence, opening] = [undefined, ""];
    else if (isRule) opening = previous + line;
    else if (!fence && mark) [fence, opening] = [mark, line];
    const label = !fence && DEFINITION.exec(line)?.[1]?.toLowerCase();
    if (label && !definitions.has(label)) definitions.set(label, line.trim());
    [previous, end, lines] = [line, end + line.length, lines + 1];
  }
  sections.push(lead + text.slice(start));
  return sections.length > 1 && definitions.size > 0 ? sections.map((each) => withDefinitions(each, definitions)) : sections;
}

/** A link such as `[1]` may be defined in another section. */
function withDefinitions(section: string, definitions: Map<string, string>): string {
  const labels = new Set(section.toLowerCase().match(/\[[^[\]]+\]/g));
  return [...[...labels].flatMap((label) => definitions.get(label) ?? []), section].join("\n\n");
}
