import type { VNode } from 'preact';
import './icon.css';

const PATHS = {
  back: 'M13 8H3m4-4L3 8l4 4',
  check: 'm3 8.5 3.2 3.2L13 4.5',
  chevron: 'm6 3.5 4.5 4.5L6 12.5',
  clock: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2m0 3v3l2 1.5',
  close: 'm4 4 8 8m0-8-8 8',
  copy: 'M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3',
  down: 'm3.5 6 4.5 4.5L12.5 6',
  download: 'M8 2.5v8m-3-3 3 3 3-3M3 13.5h10',
  edit: 'm3 13 .6-3L11 2.6 13.4 5 6 12.4z',
  external: 'M9 3h4v4m0-4L7.5 8.5M11.5 10v3H3V4.5h3',
  file: 'M4 2h5l3.5 3.5V14H4zm5 0v3.5h3.5',
  forward: 'M3 8h10M9 4l4 4-4 4',
  globe: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M2 8h12M8 2c-3 3-3 9 0 12 3-3 3-9 0-12',
  key: 'M5 8a2.75 2.75 0 1 0 0 5.5A2.75 2.75 0 0 0 5 8m2 .8 6-6m-2 2 2 2',
  keyboard: 'M1.5 4h13v8h-13zM5 9.5h6M4.5 6.75h.1m2.25 0h.1m2.2 0h.1m2.2 0h.1',
  link: 'm6.5 9.5 3-3M7 4.5l1-1a3.1 3.1 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.1 3.1 0 0 1 3.5 8l1-1',
  minus: 'M3 8h10',
  moon: 'M13.5 9.5a5.75 5.75 0 1 1-7-7 4.75 4.75 0 0 0 7 7',
  more: 'M3.4 7.5v1M8 7.5v1m4.6-1v1',
  picture: 'M2 3h12v10H2zm0 8 3.5-3.5 3 3 2-2L14 12M10.5 5.75h.1',
  play: 'M4.5 3v10l8-5z',
  plus: 'M8 3v10M3 8h10',
  pulse: 'M1.5 8h3l2-5 3 10 2-5h3',
  refresh: 'M13 2.5V6H9.5M13 6a5.4 5.4 0 1 0 .3 3',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9m3.3 7.8 3.2 3.2',
  stop: 'M4 4h8v8H4z',
  sun: 'M8 5.25a2.75 2.75 0 1 0 0 5.5 2.75 2.75 0 0 0 0-5.5M8 1.5v1m0 11v1M1.5 8h1m11 0h1M3.4 3.4l.7.7m7.8 7.8.7.7m0-9.2-.7.7m-7.8 7.8-.7.7',
  system: 'M2 3h12v8H2zm3.5 10.5h5',
  trash: 'M2.5 4.5h11M6 4.5v-2h4v2m-6 0 .6 9h6.8l.6-9',
  turn: 'M4 3v6h8M9.5 6l3 3-3 3',
  user: 'M8 2.5A2.75 2.75 0 1 0 8 8a2.75 2.75 0 0 0 0-5.5M2.75 13.5C3.5 9.5 12.5 9.5 13.25 13.5',
} as const;

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" data-icon={name} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

/** The cart wheel: our mark, and when it turns, the sign that something is awaited. */
export function Wheel({ turning = false }: { turning?: boolean }): VNode {
  return (
    <svg class={turning ? 'wheel turning' : 'wheel'} viewBox="0 0 24 24" aria-hidden="true">
      <circle cx="12" cy="12" r="10" stroke-width="2.4" />
      <path d="M12 2v20M2 12h20M5 5l14 14M19 5 5 19" stroke-width="1.2" />
      <circle cx="12" cy="12" r="2.4" fill="currentColor" />
    </svg>
  );
}
