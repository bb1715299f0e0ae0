/** The only links that an agent may show. A relative one would point into this page's origin. */
export const SAFE_LINK = /^(?:https?:\/\/|mailto:)/i;

export const NEW_TAB = { target: "_blank", rel: "noopener noreferrer" } as const;
