// Whoever has this key has its conversations. Replace it with your sign-in's access token.
const linked = new URLSearchParams(location.hash.slice(1)).get("key");
const own = localStorage.getItem("guest-key");
// Someone else's link would show them all that is said here from now on.
const accepted = linked && linked !== own && confirm("Switch to the conversations of this link? Do so only if you made the link yourself.");

export const guestKey = (accepted && linked) || own || crypto.getRandomValues(new BigUint64Array(3)).join("-");
localStorage.setItem("guest-key", guestKey);
if (linked) history.replaceState(null, "", location.pathname);

export const deviceLink = `${location.origin}/#key=${guestKey}`;
