const FORMATS = {
  clock: new Intl.DateTimeFormat(undefined, { timeStyle: "medium" }),
  full: new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit", second: "2-digit" }),
};

export function Time({ at, format = "clock" }: { at: string | undefined; format?: keyof typeof FORMATS }) {
  if (!at) return null;
  return (
    <time class="muted" dateTime={at} title={at}>
      {FORMATS[format].format(new Date(at))}
    </time>
  );
}
