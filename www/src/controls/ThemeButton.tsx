const root = document.documentElement;

export function restoreTheme() {
  root.dataset.theme = localStorage.getItem("theme") ?? "system";
}

/** Only a departure from the system's theme is kept, so switching back follows the system again. */
function switchTheme() {
  if (root.dataset.theme !== "system") localStorage.removeItem("theme");
  else localStorage.setItem("theme", matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark");
  restoreTheme();
}

export function ThemeButton() {
  return (
    <button class="theme" aria-label="Switch theme" title="Switch theme" onClick={switchTheme}>
      <svg viewBox="0 0 20 20" width="18" height="18" aria-hidden="true">
        <circle cx="10" cy="10" r="8" fill="none" stroke="currentColor" stroke-width="1.6" />
        <path d="M10 2a8 8 0 0 1 0 16z" fill="currentColor" />
      </svg>
    </button>
  );
}
