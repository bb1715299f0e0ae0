export {
  conversationStore,
  type ConversationStore,
  type ConversationView,
  type StoreListener,
  type StoreOptions,
} from "./conversation/store.js";
