import type { ComponentChildren } from "preact";

export interface Failure {
  code?: string;
  message: string;
}

export function asFailure(thrown: unknown): Failure {
  const { code, message = String(thrown) } = thrown as Partial<Failure>;
  return { code, message };
}

interface Props {
  title: string;
  failure: Failure;
  /** What the user can do about it. */
  children?: ComponentChildren;
}

export function Problem({ title, failure, children }: Props) {
  return (
    <div class="notice bad stack" role="alert">
      <strong>{title}</strong>
      <p>
        {failure.message} {failure.code && <code class="muted">{failure.code}</code>}
      </p>
      {children}
    </div>
  );
}
