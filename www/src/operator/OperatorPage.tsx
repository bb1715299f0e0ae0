import { Confirmation } from "../controls/Confirmation";
import { Problem } from "../controls/Problem";
import { ThemeButton } from "../controls/ThemeButton";
import { CallerActions } from "./CallerActions";
import { Filter, filterOf, whoseOf } from "./Filter";
import { query } from "./query";
import { askedAddress, isSigningIn, session, signIn, signInFailure, signOut, type Session } from "./session";
import { TaskList } from "./TaskList";
import { TaskPanel } from "./TaskPanel";

function SignInForm() {
  function submit(event: SubmitEvent) {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    if (!isSigningIn.value) void signIn(String(form.get("address")), String(form.get("key")));
  }
  return (
    <form class="box stack operator-sign-in" onSubmit={submit}>
      <h2>Operate an agent</h2>
      <p class="muted">See and steer every caller's tasks. This needs an a2a-edge agent that names its operators.</p>
      <label>
        Agent address
        <input name="address" defaultValue={askedAddress.value} inputMode="url" autocapitalize="off" spellcheck={false} required />
      </label>
      <label>
        Operator's key
        <input name="key" type="password" autocomplete="off" required />
      </label>
      {signInFailure.value && <Problem title="Could not sign in" failure={signInFailure.value} />}
      <button class="primary">{isSigningIn.value ? "Signing in…" : "Sign in"}</button>
    </form>
  );
}

function Console({ operator }: Session) {
  const { task } = query.value;
  const whose = whoseOf(query.value);
  const filter = JSON.stringify(filterOf(query.value));
  return (
    <>
      <section class="tasks stack" aria-label="Tasks">
        <Filter key={filter} />
        {(whose.caller || whose.anonymous) && <CallerActions key={`of ${filter}`} operator={operator} whose={whose} />}
        <TaskList key={`by ${filter}`} operator={operator} />
      </section>
      {task && <TaskPanel key={task} operator={operator} id={task} />}
    </>
  );
}

export function OperatorPage() {
  const open = session.value;
  return (
    <>
      <header class="bar row">
        <h1 class="row grow">
          <img src="icon.svg" alt="" width="26" height="26" />
          <span class="clip">{open ? `Operating ${open.agentName}` : "A2A Inspector"}</span>
        </h1>
        <a href={`./?${new URLSearchParams({ agent: askedAddress.value })}`}>Chat</a>
        {open && <button onClick={() => signOut(open)}>Sign out</button>}
        <ThemeButton />
      </header>
      <main>{open ? <Console {...open} /> : <SignInForm key={askedAddress.value} />}</main>
      <Confirmation />
    </>
  );
}
