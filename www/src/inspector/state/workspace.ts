import { signal, type Signal } from "@preact/signals";
import { keepTrying, type Agent } from "a2a-edge";
import type { Failure } from "../../controls/Problem";
import { checkCredential } from "../../sign-in/check";
import type { Credential } from "../../sign-in/credential";
import { isSameUser } from "../../sign-in/same-user";
import { WireLog } from "../../wire/log";
import { Chat } from "./chat";
import { connectTo, type Connection, type Target } from "./connection";
import { Draft } from "./draft";
import { TabStorage } from "../../tab-storage";

let lastId = 0;

interface Trial {
  /** As it stands after the trial, which may have renewed it. */
  credential: Credential;
  /** Whether it is the person's whose things these are. `undefined` if the agent cannot tell. */
  isSameUser: boolean | undefined;
}

/** All that the tab holds for one agent and one person. Signing out discards it whole. */
export class Workspace {
  readonly id = ++lastId;
  readonly log = new WireLog();
  readonly draft: Draft;
  readonly chat: Chat;
  readonly target: Signal<Target>;
  readonly credential: Signal<Credential | undefined>;
  /** Why the agent no longer takes the credential. */
  readonly refusal = signal<Failure>();
  /** The latest outcome. It stays on show while the next attempt runs. */
  readonly connection = signal<Connection>({});
  readonly isConnecting = signal(false);
  /** Whether a failed connection is being tried again with no one asking. */
  readonly isRetrying = signal(false);
  #storage: TabStorage;
  #attempt: Promise<void> | undefined;
  /** Aborted when the page leaves this agent, or connects to it anew. */
  #visit: AbortController | undefined;

  constructor(key: string, target: Target) {
    this.#storage = new TabStorage(key);
    this.target = signal(target);
    this.credential = signal(this.#storage.read<Credential>("credential"));
    this.draft = new Draft(this.#storage);
    this.chat = new Chat(this.#storage, () => this.#agent(), this.noticeFailure);
  }

  get key() {
    return this.#storage.agent;
  }

  get hasWriting() {
    return this.chat.list.value.length > 0 || !!this.draft.text.value || this.draft.files.value.length > 0;
  }

  /** Connects, and follows the conversation. Resolves after the first attempt, however it went. */
  async open(target = this.target.value) {
    this.#visit?.abort();
    const visit = (this.#visit = new AbortController());
    this.target.value = target;
    const attempt = this.#connect();
    this.chat.open();
    await attempt;
    // An address that has never answered is more likely wrong than down.
    if (this.connection.value.failure && this.chat.view.value.turns.length > 0) void this.#keepConnecting(visit.signal);
  }

  close() {
    this.#visit?.abort();
    this.#visit = undefined;
    this.chat.close();
  }

  erase() {
    this.close();
    this.#storage.erase();
  }

  /** Tries a credential, and changes nothing. It rejects if the agent refuses it. */
  async tryOut(offered: Credential): Promise<Trial> {
    let credential = offered;
    const caller = { credential, log: this.log, onRenewal: (renewed: Credential) => (credential = renewed) };
    const { agent, failure, thrown } = await connectTo(this.target.value, caller);
    if (failure?.code === "UNAUTHENTICATED") throw thrown;
    if (agent) await checkCredential(agent);
    if (!this.credential.value) return { credential, isSameUser: true };
    const earlier = { credential: this.credential.value, agent: this.connection.value.agent };
    const isSame = await isSameUser(earlier, { credential, agent }, this.chat.lastTaskId);
    return { credential, isSameUser: isSame };
  }

  /** The page may have moved on to another agent. */
  async signIn(credential: Credential) {
    if (!this.credential.value) this.chat.changeCaller();
    this.refusal.value = undefined;
    await this.#use(credential);
  }

  /** Lets the credential go to an endpoint on this origin. */
  async trust(trustedOrigin: string) {
    if (this.credential.value) await this.#use({ ...this.credential.value, trustedOrigin });
  }

  noticeFailure = (failure: Failure | undefined) => {
    if (failure?.code === "UNAUTHENTICATED" && this.credential.peek()) this.refusal.value = failure;
  };

  async #use(credential: Credential) {
    this.#keep(credential);
    if (this.#visit) await this.open();
  }

  #keep(credential: Credential) {
    this.credential.value = credential;
    this.#storage.removeItem("credential");
    this.#storage.write("credential", credential);
  }

  #connect(): Promise<void> {
    const signal = this.#visit?.signal ?? AbortSignal.abort();
    let credential = this.credential.peek();
    const onRenewal = (renewed: Credential) => credential === this.credential.peek() && this.#keep((credential = renewed));
    this.isConnecting.value = true;
    const attempt = connectTo(this.target.peek(), { credential, onRenewal, log: this.log, signal }).then((connection) => {
      if (this.#attempt !== attempt) return;
      this.#attempt = undefined;
      this.isConnecting.value = false;
      this.connection.value = signal.aborted ? {} : connection;
      this.chat.trouble.value = undefined;
      this.noticeFailure(connection.failure);
    });
    return (this.#attempt = attempt);
  }

  /** The agent as now connected, after one more attempt if the last failed. */
  async #agent(): Promise<Agent> {
    if (!this.#attempt && !this.connection.peek().agent) void this.#connect();
    while (this.#attempt) await this.#attempt;
    const { agent, thrown = new DOMException("The page left this agent", "AbortError") } = this.connection.peek();
    if (!agent) throw thrown;
    return agent;
  }

  async #keepConnecting(signal: AbortSignal) {
    const onReconnecting = (cause: unknown) => (this.isRetrying.value = !!cause);
    // `connection` has whatever failure ends this.
    await keepTrying(() => this.#agent(), { signal, onReconnecting }).catch(() => {});
    this.isRetrying.value = false;
  }
}
