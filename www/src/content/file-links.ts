import type { Part } from "a2a-edge";
import { createContext } from "preact";

/** Gives a file that an a2a-edge agent stores a `url` that works now. Unset where the page cannot ask the agent. */
export const FileLinker = createContext<((part: Part) => Promise<Part>) | undefined>(undefined);

export const isStoredFile = (url: string) => url.includes("/edge/files/");
