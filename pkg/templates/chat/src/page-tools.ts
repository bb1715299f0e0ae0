/** The tools that agent/tools.ts leaves to the page. */
const pageTools: Record<string, (input: unknown) => unknown> = {
  localTime: () => new Date().toLocaleString(undefined, { dateStyle: "full", timeStyle: "short" }),
};

export async function runPageTool({ toolName, input }: { toolName: string; input: unknown }): Promise<{ output: unknown } | { errorText: string }> {
  try {
    return { output: await pageTools[toolName](input) };
  } catch (error) {
    return { errorText: String(error) };
  }
}
