import { chosenPane, focusSoon, isWide, lastFocused, PANES, shownPane, type Pane } from "./state/view";

/** The arrow keys leave the focus on the tabs. Pressing one gives it back to where it was in that pane. */
function enter(pane: Pane) {
  chosenPane.value = pane;
  focusSoon(() => lastFocused.get(pane));
}

export function Tabs() {
  const panes = isWide.value ? PANES.slice(1) : PANES;

  function onKeyDown(event: KeyboardEvent) {
    const at = panes.indexOf(shownPane.value);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % panes.length, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    chosenPane.value = panes.at(to) as Pane;
    document.getElementById(`tab-${chosenPane.value}`)?.focus();
  }

  return (
    <nav class="tabs" aria-label="Panes">
      <div class="row" role="tablist" aria-label="Panes" onKeyDown={onKeyDown}>
        {panes.map((pane) => (
          <button
            key={pane}
            id={`tab-${pane}`}
            role="tab"
            aria-selected={pane === shownPane.value}
            aria-controls={`pane-${pane}`}
            tabIndex={pane === shownPane.value ? 0 : -1}
            onClick={() => enter(pane)}
          >
            {pane}
          </button>
        ))}
      </div>
    </nav>
  );
}
