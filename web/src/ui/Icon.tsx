const ring = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** Strokes on a grid of 24. */
const PATHS = {
  search: `${ring(10.5, 10.5, 6.5)}M15.5 15.5 20 20`,
  pin: `M12 21c-4.5-4-7-7.4-7-11a7 7 0 0 1 14 0c0 3.6-2.5 7-7 11z${ring(12, 10, 2.4)}`,
  locate: `${ring(12, 12, 6.5)}${ring(12, 12, 1.6)}M12 2.5v3M12 18.5v3M2.5 12h3M18.5 12h3`,
  clock: `${ring(12, 12, 8.5)}M12 7.5V12l3 2`,
  check: "m5 12.5 4.5 4.5L19 7.5",
  close: "m6.5 6.5 11 11M17.5 6.5l-11 11",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  back: "m14.5 5-7 7 7 7",
  next: "m9.5 5 7 7-7 7",
  send: "M4 11.5 20 4l-6 16-3-6.5zM11 13.5 20 4",
  bell: "M4.5 17h15L18 14v-4a6 6 0 0 0-12 0v4zM10 20.5h4",
  mute: "M14.5 17h-10L6 14v-4c0-.8.1-1.5.4-2.2M9.3 4.6A6 6 0 0 1 18 10v3.5M10 20.5h4M4 4l16 16",
  share: "M12 15V3.5M8 7l4-4 4 4M8 10.5H5.5v10h13v-10H16",
  inbox: "M3.5 13 6 5h12l2.5 8v6h-17zM3.5 13h5l1.5 2.5h4l1.5-2.5h5",
  map: "M3.5 6.5 9 4.5l6 2 5.5-2v13l-5.5 2-6-2-5.5 2zM9 4.5v13M15 6.5v13",
  chat: "M6 4.5h12a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2h-6l-4.5 4v-4H6a2 2 0 0 1-2-2v-8a2 2 0 0 1 2-2z",
  sliders: `M4 7h8M17 7h3M4 17h3M12 17h8${ring(14.5, 7, 2.5)}${ring(9.5, 17, 2.5)}`,
  shield: "M12 3 5 5.5v6c0 4.5 3 7.7 7 9.5 4-1.8 7-5 7-9.5v-6zm-3 9 2 2 4-4",
  moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
  home: "M4 11l8-7 8 7v9h-5.5v-5.5h-5V20H4z",
  phone: "M8.5 3h7a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM11 17.5h2",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  trash: "M4.5 7h15M9.5 7V4h5v3M6.5 7l1 13h9l1-13",
  copy: "M9 9h11v11H9zM5.5 15H4V4h11v1.5",
  globe: `${ring(12, 12, 8.5)}M3.5 12h17M12 3.5c-4.5 5-4.5 12 0 17 4.5-5 4.5-12 0-17`,
  pencil: "m4.5 19.5 1-4.5L16 4.5 19.5 8 9 18.5zM13.5 7l3.5 3.5",
  print: "M7 8.5V4h10v4.5M7 17H4V8.5h16V17h-3M7 13.5h10V20H7z",
  flag: "M6 21V4h12l-2.5 4.5L18 13H6",
  heart: "M12 19.5c-5-3.5-8-6.5-8-10a4.2 4.2 0 0 1 8-1.8 4.2 4.2 0 0 1 8 1.8c0 3.5-3 6.5-8 10z",
  medal: `${ring(12, 9.5, 5.5)}M8.5 14 7.5 21l4.5-2.5 4.5 2.5-1-7`,
  info: `${ring(12, 12, 8.5)}M12 11v5.5M12 7.7v.1`,
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);
