export { hostConversations, type HostOptions } from "./host.js";
export type { ConversationCommands, HostedConversation, RelayContent } from "./messages.js";
export { openRelay, type Relay } from "./relay.js";
