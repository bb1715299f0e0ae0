// A page whose text lies in all the places that `innerText` does not reach.

export const ARTICLE = {
  path: "/mixed",
  /** Its title, then what a reader sees, but for the frame of another origin. */
  lines: [
    "Tides",
    "High water",
    "In a frame",
    "In the frame's shadow",
    "Before slotted text after",
    "Fallback",
    "In a closed root",
    "More",
    "Last line",
  ],
};

const shadow = (mode, inside, light = "") => `<div><template shadowrootmode="${mode}">${inside}</template>${light}</div>`;

export function servePages(site, otherSite) {
  const page = (on, path, html) => on.app.get(path, (_request, response) => response.send(`<!doctype html>${html}`));
  page(otherSite, "/foreign", "<p>Of another origin");
  page(site, "/frame", `<p>In a frame</p>${shadow("open", "In the frame's shadow")}`);
  page(site, "/unseen", "<p>Unseen");
  page(
    site,
    ARTICLE.path,
    [
      '<title>Tides</title><h1><span>High water</span></h1><script>"Unseen"</script><iframe src="/frame"></iframe>',
      shadow(
        "open",
        '<style>p { color: teal }</style><p>Before <slot></slot> after</p><p><slot name="empty">Fallback</slot></p><p hidden>Unseen',
        '<b>slotted</b> text<i slot="nowhere">Unseen</i>',
      ),
      shadow("closed", "<p>In a closed root"),
      `<details><summary>More</summary>Unseen${shadow("open", "Unseen")}</details>`,
      `<iframe src="${otherSite.url}/foreign"></iframe><iframe src="/unseen" hidden></iframe><p>Last line`,
    ].join(""),
  );
}
