import { svgResponse } from '../kit/http.ts';
import { findProduct } from './products.ts';
import type { Listing } from './range.ts';

type Shape = Listing['look'][0];
type Draw = (colour: string) => string;

const GREEN = '#4d8a5c';
const HEADS = [
  [118, 120, -16],
  [202, 120, 16],
  [160, 86, 0],
] as const;

function ring(count: number, draw: (angle: number) => string): string {
  return Array.from({ length: count }, (_, index) => draw((360 / count) * index)).join('');
}

const rose: Draw = (colour) => {
  const petals = (radius: number, turn: number): string =>
    ring(5, (angle) => `<circle cy="${-radius}" r="${radius}" transform="rotate(${angle + turn})"/>`);
  return `<g fill="${colour}" stroke="#0003" stroke-width="1.2">${petals(16, 0)}${petals(11, 36)}${petals(6, 0)}<circle r="4"/></g>`;
};

const daisy: Draw = (colour) =>
  `${ring(14, (angle) => `<ellipse cy="-21" rx="6" ry="14" fill="${colour}" stroke="#0002" transform="rotate(${angle})"/>`)}<circle r="12" fill="#5b3d22"/>`;

const cup: Draw = (colour) =>
  `<g fill="${colour}" stroke="#0003"><path d="M0-32C22-14 18 20 0 20S-22-14 0-32z"/><path d="M-21-26C4-16 10 18 0 22-24 22-25-4-21-26z"/><path d="M21-26C-4-16-10 18 0 22 24 22 25-4 21-26z"/></g>`;

const spike: Draw = (colour) =>
  Array.from({ length: 8 }, (_, row) =>
    [-1, 1].map(
      (side) =>
        `<circle cx="${side * (2 + row)}" cy="${row * 10 - 48}" r="${4 + row / 2}" fill="${colour}" stroke="#0002"/>`,
    ),
  )
    .flat()
    .join('');

function bunch(head: Draw): Draw {
  return (colour) => {
    const stalks = HEADS.map(([x, y]) => `<path d="M${x} ${y}Q160 190 ${160 + (160 - x) / 4} 222"/>`).join('');
    const heads = HEADS.map(
      ([x, y, turn]) => `<g transform="translate(${x} ${y}) rotate(${turn})">${head(colour)}</g>`,
    );
    const leaves = `<path fill="${GREEN}" d="M154 188q-34 2-48-26 34-4 48 26zm12 0q34 2 48-26-34-4-48 26z"/>`;
    const ribbon = '<rect x="148" y="192" width="24" height="9" rx="3" fill="#b08d57"/>';
    return `<g fill="none" stroke="${GREEN}" stroke-width="4" stroke-linecap="round">${stalks}</g>${leaves}${ribbon}${heads.join('')}`;
  };
}

const potted: Draw = (colour) => {
  const leaves = [-62, 62, -32, 32, 0].map(
    (angle, index) =>
      `<path d="M0 0C-30-40-18-86 0-108 18-86 30-40 0 0z" fill="${index < 2 ? GREEN : colour}" stroke="#0002" transform="translate(160 166) rotate(${angle})"/>`,
  );
  return `${leaves.join('')}<path d="M126 170h68l-9 52h-50z" fill="#c97b52"/><rect x="120" y="158" width="80" height="16" rx="4" fill="#b86a43"/>`;
};

const DRAWINGS: Record<Shape, Draw> = {
  rose: bunch(rose),
  daisy: bunch(daisy),
  cup: bunch(cup),
  spike: bunch(spike),
  leaf: potted,
  vase: (colour) =>
    `<path d="M138 44h44c-12 46 30 70 30 120 0 34-22 52-52 52s-52-18-52-52c0-50 42-74 30-120z" fill="${colour}"/><path d="M128 150q-8 32 14 48" fill="none" stroke="#fff9" stroke-width="6" stroke-linecap="round"/>`,
  box: (colour) =>
    `<rect x="96" y="108" width="128" height="92" rx="6" fill="${colour}"/><rect x="88" y="88" width="144" height="28" rx="6" fill="${colour}" stroke="#0003"/><path d="M151 88h18v112h-18zm9 0c-50 0-40-50 0 0 40-50 50 0 0 0z" fill="#e0b252"/>`,
};

function drawProduct({ look: [shape, colour] }: Listing): string {
  const backdrop = `<rect width="320" height="240" fill="#f7f3ec"/><rect width="320" height="240" fill="${colour}" opacity=".14"/>`;
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 320 240">${backdrop}${DRAWINGS[shape](colour)}</svg>`;
}

export function serveImage(path: string): Response | undefined {
  const product = findProduct(/^\/images\/(.+)\.svg$/.exec(path)?.[1] ?? '');
  return product && svgResponse(drawProduct(product));
}
