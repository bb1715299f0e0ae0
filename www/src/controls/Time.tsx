const FORMATS = {
  clock: new Intl.DateTimeFormat(undefined, { timeStyle: "medium" }),
  full: new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" }),
};

export function Time({ at, format = "clock" }: { at: string | undefined; format?: keyof typeof FORMATS }) {
  if (!at) return null;
  return (
    <time class="muted" dateTime={at} title={at}>
      {FORMATS[format].format(new Date(at))}
    </time>
  );
}
