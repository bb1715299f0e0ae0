/** An `edit` for `startWorkerd`. It leaves out the tail Worker, and so needs no experimental flag. */
export const withoutTail = (config) => config.replace(/(streamingTails|compatibilityFlags) = .*/g, "");
