// The animals' portraits, put together from a few parts. An animal that is not listed gets a paw print.

import { around, disc, drawing, mirrored, moved, oval, shape, stamped, stroked } from "./shapes.js";

/** @typedef {(coat: string, trim: string) => SVGElement[]} Part */

const DARK = "#2b2320";
const IVORY = "#fff6e0";

/** @param {number} x @param {number} y */
const eye = (x, y, size = 1.7) =>
  moved(`translate(${x} ${y})`, disc(0, 0, size + 0.7, IVORY), disc(0, 0, size, DARK), disc(-0.5, -0.6, 0.5, "#fff"));

/** Parts that are drawn once, and mirrored. They are laid on in the order that an animal lists them. @type {Record<string, Part>} */
const HALVES = {
  round: (coat, trim) => [disc(10, -10, 5.5, coat), disc(10, -10, 2.8, trim)],
  small: (coat) => [disc(10, -9, 3.4, coat)],
  pointed: (coat, trim) => [shape("M3-10 13-19 13-3Z", coat), shape("M7-9 11.5-14 11.5-6Z", trim)],
  long: (coat, trim) => [moved("rotate(12)", oval(3.5, -13, 3.4, 8, coat), oval(3.5, -13, 1.5, 5.5, trim))],
  side: (coat, trim) => [moved("rotate(-20)", oval(14, -1, 6, 3, coat), oval(14.5, -1, 3.6, 1.3, trim))],
  wide: (coat, trim) => [oval(12.5, -3, 7, 8.5, coat), oval(13.5, -3, 4, 5.5, trim)],
  floppy: () => [moved("rotate(-15)", oval(12.5, 2, 4, 9, "#5b3d28"))],
  horns: () => [shape("M6-9Q15-9 15-19 20-6 9-4Z", "#e8d7ae", "#8d7749")],
  curls: () => [stroked("M5-9C12-17 21-7 16 0 13 3 10-1 13-4", "#b0925a", 4)],
  antlers: () => [stroked("M4-9 8-15 16-18M8-15 6-20M12-16.5 12-20M9-15 16-13", "#6e4a26", 1.8)],
  spines: () => [shape("M0-19 4-14 9-18 10-12 17-13 15-7 20-4 16 0 19 5 13 7 0 9Z", "#5d4630")],
  gills: (_, trim) => [stroked("M9-5 16-12M11-1 19-4M11 3 18 5", trim, 3)],
  wings: (coat) => [shape("M6-2 20-8 20 10Q17 6 15 11 12 7 8 12Z", coat)],
  head: (coat) => [oval(0, 1.5, 13, 12.5, coat)],
  slim: (coat) => [shape("M-.3-11C14-12 12 0 8 7 7 13 5 16-.3 16Z", coat)],
  cheeks: (_, trim) => [shape("M-.3 14C7 14 12 9 13 2 7 0 3 4-.3 8Z", trim)],
  face: (_, trim) => [disc(4.3, -1, 5.5, trim), oval(0, 7, 8, 6, trim)],
  mask: () => [moved("rotate(18)", oval(5.8, -1.8, 5, 3.8, "#3a3330"))],
  stripe: () => [shape("M3-10.5 8-8.5 8 3 2.5 8Z", "#3a3330")],
  spots: () => [disc(3, -7, 1.2, DARK), disc(8, -5.5, 1, DARK), disc(10, 3, 1.2, DARK), disc(8.5, 7.5, 1, DARK)],
  muzzle: (_, trim) => [oval(0, 7.5, 6, 5, trim)],
  nose: () => [oval(0, 5.5, 2.4, 1.7, DARK), stroked("M0 6V8.5Q1.5 10.5 3.2 9", DARK, 0.9)],
  button: () => [oval(0, 5, 3.2, 4.6, DARK)],
  snout: (_, trim) => [oval(0, 10, 7.5, 5.5, trim), oval(2.8, 9.5, 1.1, 1.5, DARK)],
  bill: () => [oval(0, 9.5, 10, 6, "#55606b"), disc(2.2, 7.5, 0.8, DARK)],
  smile: () => [stroked("M0 8Q4 8 6 5.5", DARK, 1)],
  teeth: () => [shape("M.2 9.5H2.2V14H.2Z", "#fff")],
  tusks: () => [shape("M6 12Q12 11 11 3 9 8 6 8Z", IVORY)],
  horn: () => [shape("M-.2-3 3 8H-.2Z", IVORY)],
  trunk: () => [stroked("M0 4V17", "#7d8794", 6)],
  eyes: () => [eye(5.3, -0.5)],
  stare: (_, trim) => [disc(6, -0.5, 6, trim), disc(6, -0.5, 3.8, "#f5b52b"), disc(6, -0.5, 2.2, DARK)],
  beak: () => [shape("M-.2 3H2.2L-.2 9Z", "#d9831a")],
  frog: (coat, trim) => [
    oval(0, 4, 16, 11, coat),
    disc(8, -7, 6, coat),
    oval(0, 11, 9, 4, trim),
    eye(8, -7, 2.8),
    stroked("M0 7Q7 7 11 3", DARK, 1),
  ],
  six: () => [stroked("M5-3 13-7M6 3 15 4M5 9 12 15M1-11Q3-17 7-17", DARK, 1.4)],
  eight: () => [stroked("M3-4 9-13 12-18M4-2 14-7 18-3M4 2 14 2 18 10M4 6 11 10 12 18", DARK, 1.6)],
  shell: (coat, trim) => [
    disc(0, -8, 5, DARK),
    oval(0, 4, 9, 11, coat),
    oval(4, 1, 1.5, 4, trim),
    disc(2.2, -9.5, 1.1, IVORY),
  ],
  glass: () => [moved("rotate(-25)", oval(11, 2, 8, 4.5, "#f1faff"))],
  bands: () => [stroked("M0 0H7.5M0 5.5H8M0 11H5.5", DARK, 2.4)],
  butterfly: (coat, trim) => [
    shape("M0 0C4-16 22-18 18-3 17 1 13 2 11 2 20 10 8 22 0 4Z", coat, DARK),
    disc(12, -7, 2.8, trim),
    disc(8, 9, 2, trim),
    stroked("M0 10V-6Q1-12 4-14", DARK, 1.8),
  ],
  mantis: (coat, trim) => [
    stroked("M0 2V18M0 11 9 15 12 6 8 8", coat, 3),
    shape("M-.3-10H11L-.3 6Z", coat),
    disc(9, -8, 4.2, trim),
    disc(9, -8, 1.4, DARK),
    stroked("M2-10Q3-17 8-19", DARK, 0.9),
  ],
  hood: (coat, trim) => [
    shape("M-.3-16C20-15 15 4 5 11V15H14V19H-.3Z", coat),
    oval(0, 5, 4, 11, trim),
    oval(0, -7, 6.5, 6, "#56602a"),
    eye(3.2, -8, 1.1),
    stroked("M0-1V3L1.5 5", "#d0302a", 0.9),
  ],
  lizard: (coat, trim) => [
    stroked("M0-6 8-5 11-10M0 6 8 6 11 11", coat, 2.8),
    oval(0, 0, 5, 10, coat),
    oval(0, -12, 5, 6, coat),
    shape("M-.2 8H3Q2 16-.2 20Z", coat),
    disc(1.8, -3, 1.4, trim),
    disc(1.8, 3, 1.4, trim),
    eye(3, -13, 1),
  ],
};

/** Parts that are seen from the side. @type {Record<string, Part>} */
const PROFILES = {
  bird: (coat, trim) => [
    shape("M-17 19C-15 8-12 4-12-4A10 10 0 0 1 8-4C8 4 11 10 8 19Z", coat),
    shape("M7.5 1C9 7 10.5 12 8 19H-3C-4 10 0 3 7.5 1Z", trim),
    eye(1.5, -5),
  ],
  wader: (coat, trim) => [
    stroked("M1-11C-12-10 4 4-2 12", coat, 5),
    oval(-7, 14, 11, 6, coat),
    disc(2, -11, 5, coat),
    shape("M6-14 18-8 6-8Z", trim),
    eye(2.5, -12, 1.1),
  ],
  peck: () => [shape("M7-8 18-3.5 7-1Z", "#e0a02a")],
  needle: () => [shape("M7-6 20-4 7-3Z", DARK)],
  hook: () => [shape("M6.5-9C15-9 17-3 14 2 13-1 10-1 7-1Z", "#e8b028", "#8d6410")],
  plume: () => [shape("M5-11C16-12 21-5 19 2 15-1 10 0 6 0Z", "#f58a1f", "#9c4c06")],
  comb: () => [disc(-7, -13, 3.5, "#d8352c"), disc(-2, -15, 3.8, "#d8352c"), disc(3, -13.5, 3.2, "#d8352c")],
  crest: () => [stroked("M0-12Q-3-18-9-18M-3-11Q-8-15-14-14M-6-9Q-11-11-16-8", "#f2c81e", 2.6)],
  fish: (coat, trim) => [
    shape("M-6 0-19-10Q-15 0-19 10ZM-3-7Q2-17 9-7Z", trim),
    oval(4, 0, 13, 9.5, coat),
    shape("M3 2-3 7-2 0Z", trim),
    eye(11, -2),
  ],
  dolphin: (coat, trim) => [
    shape("M19 0 14-4C10-11 3-12-1-11L-7-16-6-9C-13-5-15 4-14 10L-19 15-12 14-7 18-10 10C-7 2 0 1 3 1L1 7 8 1Z", coat),
    stroked("M9-1 17 0", trim, 1),
    eye(9, -5, 1),
  ],
  tortoise: (coat, trim) => [
    stroked("M-10 6V11M4 6V11M8 4 14 0", trim, 5),
    disc(15, -1, 4.2, trim),
    shape("M-18 7C-18-15 11-15 11 7Z", coat),
    stroked("M-8-3H1L4 3M-8-3-11 3M-8-3-9-7M1-3 2-7M-16 3H9", trim, 1),
    eye(16, -2, 0.9),
  ],
  caterpillar: (coat, trim) => [
    disc(-14, 9, 4.5, coat),
    disc(-8, 5, 5, trim),
    disc(-1, 8, 5.5, coat),
    disc(6, 4, 5.5, trim),
    stroked("M8-9 6-15M13-9 15-15", DARK, 1),
    disc(10.5, -4, 7, coat),
    eye(13, -5),
  ],
  jaws: (coat, trim) => [
    shape("M-19 14V-4C-15-13-4-13-2-5L15-4Q21-7 19 2L-4 4 18 7Q17 12 0 12Z", coat),
    shape("M1 3 3 6 5 3 7 6 9 2.5 11 5.5 13 2 15 5 17 2Z", trim),
    eye(-8, -6),
  ],
  chameleon: (coat, trim) => [
    stroked("M-19 9H19", "#6e4a26", 2),
    stroked("M-9 0C-20 4-15 19-7 16-3 13-8 10-9 13M-3 3-1 9M6 2 7 9", coat, 2.8),
    oval(-1, -3, 11, 8, coat),
    shape("M6-13 19-2 7 3Z", coat),
    stroked("M-5-8V1M0-9V2", trim, 1.6),
    eye(12, -3.5),
  ],
  paw: (coat) => [
    shape("M0-1C6-1 12 9 8 13 5 15 3 12 0 12S-5 15-8 13C-12 9-6-1 0-1Z", coat),
    oval(-12, -2, 3.2, 4.5, coat),
    oval(-4.5, -9, 3.5, 5, coat),
    oval(4.5, -9, 3.5, 5, coat),
    oval(12, -2, 3.2, 4.5, coat),
  ],
  blaze: () => [...around(9, () => shape("M-6-13Q-3-18 2-21 2-16 6-13Z", "#f5762b")), disc(0, 0, 15, "#ffc23d")],
  varan: (coat, trim) => [
    stroked("M-8-4-6 0 7 1 9-3M-8 5-5 7 3 8 6 11", coat, 1.8),
    stroked("M3-7C-3-2 3 3-2 8", coat, 5),
    stroked("M-2 8Q-6 13-11 9", coat, 2.2),
    moved("rotate(-30 5 -9)", oval(5, -9, 5, 3.2, coat)),
    disc(5.5, -10, 0.9, trim),
  ],
};

/** Each animal's coat, its second colour, and its parts. @type {Record<string, string>} */
const ANIMALS = {
  axolotl: "#f7bfc9 #e0668a gills head eyes smile",
  baboon: "#8d8064 #e2a595 small head face eyes snout",
  badger: "#ece8e0 #ffffff small head stripe eyes nose",
  bat: "#5d4d66 #c7a3b5 wings pointed slim eyes nose",
  bear: "#7c5233 #d6b088 round head muzzle eyes nose",
  beaver: "#8a5a35 #cfa57a small head muzzle teeth eyes nose",
  bee: "#f5c12b #f5c12b six glass shell bands",
  beetle: "#2f7f86 #86d6cf six shell",
  bison: "#5a3d2a #8f7058 horns head snout eyes",
  boar: "#6f5a4e #d6a095 pointed head snout tusks eyes",
  bull: "#40383a #b59a94 horns side slim snout eyes",
  butterfly: "#f08a2c #fff3d0 butterfly",
  caterpillar: "#6fb53c #a8d65c caterpillar",
  chameleon: "#3faf7a #f2d94a chameleon",
  chimpanzee: "#43352e #e0b994 wide head face eyes smile",
  coati: "#a86b3c #f0dcc0 small slim mask snout eyes",
  cobra: "#8a9440 #eadf9c hood",
  cockatoo: "#fffdf5 #f0e8cf crest bird hook",
  crane: "#fbfbf8 #c9402f wader",
  crocodile: "#4c7d44 #fffdf0 jaws",
  dog: "#d09a58 #fbeed6 head floppy muzzle eyes nose",
  dolphin: "#4d8fc4 #dcefff dolphin",
  eagle: "#fbf7ec #6b4527 bird hook",
  elephant: "#98a2ae #c9b4b8 wide head tusks trunk eyes",
  fawn: "#c98d52 #fbeed6 side slim muzzle eyes nose",
  "fire-varan": "#7d160e #ffd24a blaze varan",
  flamingo: "#f283a0 #43353a wader",
  fox: "#e2722b #fff6e8 pointed head cheeks eyes nose",
  frog: "#58ad42 #dcefa8 frog",
  goat: "#efe7d6 #cdb8a4 horns side slim eyes nose",
  goldfish: "#f5892b #ffc16b fish",
  gorilla: "#34343c #85858f small head face eyes snout",
  hare: "#b59873 #f7e3d6 long head muzzle teeth eyes nose",
  hedgehog: "#dcbb90 #f7e8d0 spines head muzzle eyes nose",
  heron: "#8fa3b8 #e0a02a wader",
  hippopotamus: "#8f86a3 #c7b1c4 small head snout eyes",
  "horned-owl": "#75573b #e0c497 pointed head stare beak",
  horse: "#93582f #dcbd9c long slim snout eyes",
  hummingbird: "#23a58c #e0508a bird needle",
  kingfisher: "#1f8fd0 #f08a2c bird needle",
  koala: "#9ba1a8 #eeeeee wide head eyes button",
  lemur: "#a3a3a8 #ffffff pointed head face mask eyes nose",
  leopard: "#e6b04a #fbeed6 round head spots muzzle eyes nose",
  loris: "#c2a07a #7a5638 small head stare nose",
  lynx: "#c7a16b #fbeed6 pointed head cheeks spots eyes nose",
  magpie: "#23262e #ffffff bird peck",
  mantis: "#6ab83f #d3ee8a mantis",
  marmot: "#a8865a #e8d3ae small head cheeks teeth eyes nose",
  meerkat: "#d1b080 #f3e3c4 small slim mask eyes nose",
  mole: "#4d4650 #eba3a8 head snout eyes",
  newt: "#5f7d3a #f5a02b lizard",
  otter: "#7a5a40 #ecdcc4 small head cheeks eyes nose",
  owl: "#a8825a #fbeed6 head stare beak",
  panda: "#ffffff #3a3330 round head mask eyes nose",
  panther: "#2e2c38 #5d5a6b round head muzzle eyes nose",
  platypus: "#8a6038 #8a6038 head bill eyes",
  raccoon: "#9a9590 #f7f3ec pointed head cheeks mask eyes nose",
  ram: "#f3ecdc #d6c4ac curls slim muzzle eyes nose",
  raven: "#272b3a #434a63 bird peck",
  rhinoceros: "#8e9196 #adb0b5 pointed head snout horn eyes",
  rooster: "#c9702b #2f6b55 comb bird peck",
  salamander: "#2e2c30 #ffd02b lizard",
  spider: "#5a4466 #d9a0e0 eight shell",
  squirrel: "#c2602b #fbe6cc pointed head muzzle teeth eyes nose",
  stag: "#9a6435 #f0dcc0 antlers side slim muzzle eyes nose",
  swift: "#544a48 #ded6cc bird peck",
  tanuki: "#9a7a52 #f0dcc0 round head cheeks mask eyes nose",
  tapir: "#4a4850 #e8e6e6 round slim trunk eyes",
  tortoise: "#6b7a35 #c2c77a tortoise",
  toucan: "#26262e #ffe76b bird plume",
  weasel: "#b5793f #fff6e8 small slim muzzle eyes nose",
  wolf: "#78828f #eef0f2 pointed head cheeks eyes nose",
  wolverine: "#463528 #b8945f small head cheeks eyes nose",
  woodpecker: "#2b2b30 #fbf7ec comb bird needle",
};

/** @param {string} name */
function painted(name) {
  const hue = [...name].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) % 360, 0);
  const recipe = Object.hasOwn(ANIMALS, name) ? ANIMALS[name] : `hsl(${hue},35%,42%) none paw`;
  const [coat, trim, ...parts] = recipe.split(" ");
  const layers = parts.flatMap((part) => PROFILES[part]?.(coat, trim) ?? mirrored(...HALVES[part](coat, trim)));
  // A white coat needs an outline against the sky.
  return drawing(/^#[ef].[ef]/.test(coat) ? "portrait pale" : "portrait", 21, layers);
}

/** @param {string} name */
export const portrait = (name) => stamped(`animal ${name}`, () => painted(name));
