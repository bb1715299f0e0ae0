// Puts packages in layers, each before what it depends on. Layers run down the page or across it, whichever is narrower.
import type { Package } from "./analysis";

const LONGEST_LABEL = 26;
const CHARACTER_WIDTH = 7.3;
const PADDING = 10;
const BOX_HEIGHT = 26;
const LAYER_GAP = 44;
const GAP = 12;

/** A package's box, or a gap through which the lines to that package pass a layer. */
interface Place {
  of: Package;
  /** Empty for a gap. */
  label: string;
  layer: number;
  /** The places whose lines lead here. */
  sources: Set<Place>;
  /** Where its layer starts and ends, and its own middle within the layer. */
  start: number;
  end: number;
  across: number;
}

export interface Drawing {
  width: number;
  height: number;
  boxes: { of: Package; label: string; x: number; y: number; width: number; height: number }[];
  arrows: { from: Package; to: Package; isDev: boolean; path: string }[];
}

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);
const widthOf = ({ label }: Place) => (label ? label.length * CHARACTER_WIDTH + 2 * PADDING : 0);
const heightOf = ({ label }: Place) => (label ? BOX_HEIGHT : 0);
const labelOf = ({ name }: Package) => (name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name || "?");

/** By the longest chain of dependencies below each. The link that closes a cycle does not count. */
function layerNumbers(packages: Package[]): (of: Package) => number {
  const depths = new Map<Package, number>();
  function depthOf(of: Package): number {
    if (!depths.has(of)) {
      depths.set(of, -1);
      depths.set(of, Math.max(-1, ...[...of.needs.keys()].map(depthOf)) + 1);
    }
    return depths.get(of) as number;
  }
  const deepest = Math.max(...packages.map(depthOf));
  return (of) => deepest - depthOf(of);
}

/** The places of each layer, and for each dependency the places that its line visits. */
function plan(packages: Package[]) {
  const layerOf = layerNumbers(packages);
  const layers: Map<Package, Place>[] = [];
  function placeOf(of: Package, layer = layerOf(of)): Place {
    const places = (layers[layer] ??= new Map());
    const label = layer === layerOf(of) ? labelOf(of) : "";
    const place = places.get(of) ?? { of, label, layer, sources: new Set(), start: 0, end: 0, across: 0 };
    places.set(of, place);
    return place;
  }
  const routes = packages.flatMap((from) => {
    const first = placeOf(from);
    return [...from.needs].map(([to, { isDev }]) => {
      const way = Math.sign(layerOf(to) - first.layer);
      const rest = Array.from({ length: Math.abs(layerOf(to) - first.layer) }, (_, step) => placeOf(to, first.layer + way * (step + 1)));
      if (way > 0) rest.forEach((place, step) => place.sources.add(rest[step - 1] ?? first));
      return { from, to, isDev, way, places: [first, ...rest] };
    });
  });
  return { layers: layers.map((places) => [...places.values()]), routes };
}

export function layOut(packages: Package[]): Drawing {
  const { layers, routes } = plan(packages);
  const lengthOf = (layer: Place[], size: typeof widthOf) => sum(layer.map((place) => size(place) + GAP));
  const widthIfDown = Math.max(...layers.map((layer) => lengthOf(layer, widthOf)));
  const isDown = widthIfDown < sum(layers.map((layer) => Math.max(...layer.map(widthOf)) + LAYER_GAP));
  const [thicknessOf, sizeOf] = isDown ? [heightOf, widthOf] : [widthOf, heightOf];
  const breadth = Math.max(...layers.map((layer) => lengthOf(layer, sizeOf)));

  // Near the places that lead to it, so that fewer lines cross.
  const pull = ({ sources }: Place) => (sources.size > 0 ? sum([...sources].map(({ across }) => across)) / sources.size : breadth);
  let start = 1;
  for (const layer of layers) {
    const end = start + Math.max(...layer.map(thicknessOf));
    const margin = GAP + (breadth - lengthOf(layer, sizeOf)) / layer.length;
    let at = 0;
    for (const place of layer.toSorted((a, b) => pull(a) - pull(b))) {
      Object.assign(place, { start, end, across: at + (sizeOf(place) + margin) / 2 });
      at += sizeOf(place) + margin;
    }
    start = end + LAYER_GAP;
  }

  const xy = (along: number, across: number): [number, number] => (isDown ? [across, along] : [along, across]);
  /** A line that closes a cycle runs backwards, and to one side, clear of the way there. */
  function pathOf({ places, way }: (typeof routes)[number]): string {
    const stops = places.map(({ start, end, across, label }) =>
      way > 0 ? { enter: start, leave: end, across } : { enter: end, leave: start, across: across + (label ? 8 : 0) },
    );
    const curves = stops.slice(1).map(({ enter, across }, step) => {
      const last = stops[step] as (typeof stops)[number];
      const middle = (last.leave + enter) / 2;
      return `${step ? "L" : "M"}${xy(last.leave, last.across)}C${xy(middle, last.across)} ${xy(middle, across)} ${xy(enter, across)}`;
    });
    return `${curves.join("")}m${xy(-5 * way, -3)}l${xy(5 * way, 3)}l${xy(-5 * way, 3)}`;
  }

  const [width, height] = xy(start - LAYER_GAP + 1, breadth);
  const boxes = layers.flat().filter(({ label }) => label).map((place) => {
    const [x, y] = xy(place.start, place.across - sizeOf(place) / 2);
    const [width, height] = xy(place.end - place.start, sizeOf(place));
    return { of: place.of, label: place.label, x, y, width, height };
  });
  return { width, height, boxes, arrows: routes.map((route) => ({ ...route, path: pathOf(route) })) };
}
