import { signal, type Signal } from "@preact/signals";
import type { Fetch, Notice } from "a2a-edge";
import { fetchFresh } from "../address";
import { asFailure } from "../controls/Problem";
import type { Slot } from "../sign-in/credential";
import { withHead, withText, type WireReply } from "./reply";
import { withoutSecrets, type WireRequest } from "./request";
import { tapped } from "./tap";

const MOST_ENTRIES = 100;

export interface Exchange {
  request: WireRequest;
  reply: Signal<WireReply>;
}

/** Something that the client did by itself. */
export interface Note {
  title: string;
  text: string;
}

export type Entry = { id: number; at: string } & (Exchange | Note);

/** What passed between this page and one agent. */
export class WireLog {
  readonly entries = signal<Entry[]>([]);
  #lastId = 0;

  /** A `fetch` that logs each exchange, without what it has in `secrets`. */
  recorder(secrets: Slot[]): Fetch {
    return async (url, init) => {
      const sentAt = Date.now();
      const reply = signal<WireReply>({ body: "", events: [] });
      const end = (failure?: string) => (reply.value = { ...reply.peek(), isOver: true, failure });
      this.#add({ request: withoutSecrets(url, init, secrets), reply });
      try {
        const response = await fetchFresh(url, init);
        reply.value = withHead(reply.peek(), response);
        return tapped(response, {
          onText: (text) => (reply.value = withText(reply.peek(), text, Date.now() - sentAt)),
          // The client hangs up once it has what it wants.
          onEnd: (thrown) => end(thrown && !init.signal?.aborted ? `The reply broke off: ${asFailure(thrown).message}` : undefined),
        });
      } catch (thrown) {
        const seconds = Math.round((Date.now() - sentAt) / 1000);
        end(init.signal?.aborted ? `The client stopped waiting after ${seconds} s.` : asFailure(thrown).message);
        throw thrown;
      }
    };
  }

  note = (notice: Notice) => {
    if (notice.type === "retrying") this.#add({ title: `Trying again in ${notice.delayMs} ms`, text: notice.error.message });
    if (notice.type === "skippedEvent") this.#add({ title: "Skipped an event", text: notice.data });
  };

  #add(entry: Exchange | Note) {
    const added = { ...entry, id: ++this.#lastId, at: new Date().toISOString() };
    // An agent that sends many events to skip must not push its own stream out of the log.
    const isAlike = (other: Entry) => "title" in other === "title" in added;
    const entries = [...this.entries.peek(), added];
    const alike = entries.filter(isAlike);
    this.entries.value = alike.length > MOST_ENTRIES ? entries.filter((other) => other !== alike[0]) : entries;
  }
}
