// Draws one step of the game that game_page.py lays out. Users' text only ever enters the page as text nodes.
"use strict";
const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("game").textContent);
const steps = game.steps, last = steps.length - 1;
const animals = new Map(game.animals.map((animal) => [animal.name, animal]));
const ROUTES = ["trees", "fire", "flowers"];
const SVG = "http://www.w3.org/2000/svg";
let at = 0;

// A step holds only what it changes. Fill in the rest.
steps.forEach((step, number) => {
  const before = steps[number - 1];
  step.board = { ...before?.board, ...step.board };
  step.seats = step.seats.map((seat, who) => ({ ...before?.seats[who], ...seat }));
  step.chances = game.chances.findLast((point) => point.event <= step.event)?.chances;
});

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat());
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => filled(document.createElementNS(SVG, tag), attributes, children);
const counts = (names, of) => names.map((name) => `${name}\u00a0${of[name]}`).join(", ");
const percent = (chance) => `${Math.round(100 * chance)}%`;
const powers = (piece) => [piece.tags, piece.ability].filter(Boolean).join("; ");

function card(name, fate, isPriced) {
  const animal = animals.get(name);
  const yields = game.elements.filter((element) => animal[element]).map((element) => animal[element] + element.slice(0, 2));
  const price = isPriced ? [html("b", {}, `${animal.cost} `)] : [];
  return html("span", { class: `card ${animal.symbol} ${fate}` }, price, name, html("small", {}, yields.join(" ") || "–"),
    powers(animal) ? html("small", { class: "ability" }, powers(animal)) : []);
}

function marketRows(market) {
  return ["1", "2", "3"].map((level) => html("div", {},
    html("div", { class: "quiet" }, `Level ${level}`),
    html("div", { class: "cards" }, market.filter((name) => animals.get(name).level === level).map((name) => card(name, "", true)))));
}

function forest(trees, earlier) {
  return html("div", { class: "forest" }, game.cells.map(([cell, bonus]) => {
    if (cell in trees) return html("div", { class: cell in earlier ? "tree" : "tree new", title: cell }, trees[cell]);
    return html("div", {}, cell, bonus === "none" ? [] : html("small", {}, bonus.replace("extinguish", "exting.").replace("fragment", "frag.").replace("+", " +")));
  }));
}

function scoreBar(route, scores, goal) {
  const width = 100 * Math.max(0, Math.min(scores[route] / goal, 1));
  const bar = html("i", { style: `background: ${game.route_colours[route]}; width: ${width}%` });
  return html("div", { class: "score" }, html("span", {}, `${route} ${scores[route]}/${goal}`), html("span", {}, bar));
}

function seatPanel(seat, who) {
  const step = steps[at], earlier = steps[Math.max(at - 1, 0)].seats[who];
  const notes = [step.chances && `${percent(step.chances[who])} to win`, step.board.sacred_tree === seat.seat && "first"];
  return html("section", { class: step.seat === seat.seat ? "seat active" : "seat", style: `--seat: ${game.seat_colours[who]}` },
    html("h2", {}, html("span", { class: "dot" }, `${seat.seat}`), ` ${game.strategies[who]} `,
      html("span", { class: "quiet" }, notes.filter(Boolean).join(", "))),
    ROUTES.map((route) => scoreBar(route, seat.scores, game.goals[who][route])),
    game.spirits[who] ? html("p", { class: "ability" }, `Spirit: ${game.spirits[who]}`) : [],
    forest(seat.forest, earlier.forest),
    game.trees.filter((tree) => powers(tree) && Object.values(seat.forest).includes(tree.name))
      .map((tree) => html("p", { class: "ability" }, `${tree.name}: ${powers(tree)}`)),
    html("p", { class: "quiet" }, counts(["fragments", "deck", "discard", "varans"], seat), `; tiles: ${counts(ROUTES, seat.tiles)}`),
    html("p", { class: "totals" }, counts(game.elements, seat.totals), `; loneliness\u00a0${seat.loneliness}/${game.bust_limits[who]}`,
      seat.busted ? html("b", {}, " bust") : []),
    html("div", { class: "cards line" }, seat.drawn.map((drawn) => card(drawn.card, drawn.fate, false))));
}

function circleParts(step) {
  const rocks = game.rocks.length, size = Math.min(27, 360 / rocks);
  const place = (rock, radius) => [radius * Math.sin(2 * Math.PI * rock / rocks), -radius * Math.cos(2 * Math.PI * rock / rocks)];
  const disc = ([x, y], r, fill, text) => [svg("circle", { cx: x, cy: y, r, fill }), svg("text", { x, y, class: "light" }, text)];
  const stones = game.rocks.flatMap((bonus, rock) => {
    const [x, y] = place(rock, 148 - size), name = bonus === "none" ? "" : bonus.replace("extinguish", "exting.");
    return [
      svg("circle", { cx: x, cy: y, r: size, fill: "#e9edf0" }),
      svg("text", { x, y: y - size / 3 }, `${rock}`),
      svg("text", { x, y: y + size / 5, style: "font-size: 10px" }, size > 22 ? name : name.slice(0, 3)),
    ];
  });
  const spirits = step.seats.flatMap((seat, who) =>
    disc(place(seat.rock, 140 - 2 * size), 12, game.seat_colours[who], `${seat.seat}`));
  const fire = step.board.circle, across = Math.ceil(Math.sqrt(fire.length)), gap = Math.min(26, 100 / across);
  const tiles = fire.flatMap((value, tile) => {
    const spot = [tile % across - (across - 1) / 2, Math.floor(tile / across) - (Math.ceil(fire.length / across) - 1) / 2];
    return disc(spot.map((offset) => offset * gap), gap * 0.45, game.route_colours.fire, `${value}`);
  });
  return [...stones, ...spirits, ...(tiles.length ? tiles : [svg("text", {}, "no fire")])];
}

const PLOT = { left: 34, width: 300, top: 8, height: 120 };
const stepOf = (event) => Math.max(steps.findIndex((step) => step.event >= event), 0);
// A round's check and the next round's start may share their event with a seat's move.
const moveOf = (event) => steps.findIndex((step) => step.event >= event && step.seat);
// The curve's points lie evenly apart, or the long drawing phases would squeeze the turns into a few pixels.
const points = game.chances.map((point) => ({ ...point, step: stepOf(point.event) }));
const xOfPoint = (point) => PLOT.left + PLOT.width * point / Math.max(points.length - 1, 1);
function xOf(number) {
  const point = points.findLastIndex(({ step }) => step <= number), from = points[point].step, to = points[point + 1]?.step;
  return xOfPoint(to === undefined ? point : point + (number - from) / (to - from));
}
const yOf = (chance) => PLOT.top + PLOT.height * (1 - chance);
const rule = (x1, x2, y1, y2, stroke) => svg("line", { x1, x2, y1, y2, stroke });

function drawCurve() {
  const levels = [0, 0.5, 1].flatMap((chance) =>
    [rule(xOf(0), xOf(last), yOf(chance), yOf(chance), "#ccd3d9"), svg("text", { x: 16, y: yOf(chance) }, percent(chance))]);
  const starts = [...steps.keys()].filter((number) => steps[number].kind === "round");
  const rounds = starts.filter((_, count) => count % Math.ceil(starts.length / 14) === 0).flatMap((number) =>
    [rule(xOf(number), xOf(number), yOf(0), yOf(1), "#e9edf0"), svg("text", { x: xOf(number), y: 139 }, `${steps[number].board.round}`)]);
  const lines = game.strategies.map((_, who) => svg("polyline", {
    points: points.map((point, number) => `${xOfPoint(number)},${yOf(point.chances[who])}`).join(" "),
    fill: "none", stroke: game.seat_colours[who], "stroke-width": 2, "stroke-dasharray": ["", "7 2", "3 2", "9 2 2 2"][who],
  }));
  const marks = game.mistakes.map(({ event, seat }) => {
    const before = points.findLastIndex((point) => point.event < event), stroke = game.seat_colours[seat - 1];
    const cy = yOf(points[before].chances[seat - 1]);
    return svg("circle", { cx: xOfPoint(before), cy, r: 5, fill: "#fff", stroke, "stroke-width": 2, "data-event": event },
      svg("title", {}, `A costly choice of seat ${seat}`));
  });
  const cursor = svg("line", { id: "cursor", y1: yOf(0), y2: yOf(1), stroke: "#1c2329", "pointer-events": "none" });
  byId("curve").append(...levels, ...rounds, svg("text", { x: PLOT.left + PLOT.width / 2, y: 153 }, "Round"), ...lines, ...marks, cursor);
}

function show(number) {
  at = Math.max(0, Math.min(number, last));
  const step = steps[at], rocks = step.seats.map((seat) => `seat ${seat.seat} on rock ${seat.rock}`);
  byId("caption").replaceChildren(html("b", {}, `Round ${step.board.round}. `), step.caption);
  byId("seats").replaceChildren(...step.seats.map(seatPanel));
  byId("market").replaceChildren(...marketRows(step.board.market));
  byId("circle").replaceChildren(...circleParts(step));
  byId("circle").setAttribute("aria-label", `Fire: ${step.board.circle.join(" ") || "none"}; ${rocks.join(", ")}`);
  for (const end of ["x1", "x2"]) byId("cursor")?.setAttribute(end, xOf(at));
  for (const button of byId("buttons").children) button.disabled = at === (button.dataset.way > 0 ? last : 0);
}

// Where each size of move comes to rest. A turn is one seat's drawing, or its actions.
const RESTS = {
  step: () => true,
  turn: (step, next) => step.kind !== next.kind || step.seat !== next.seat,
  round: (step) => step.kind === "round",
};

function move(unit, way) {
  let number = at + way;
  while (number > 0 && number < last && !RESTS[unit](steps[number], steps[number + 1])) number += way;
  show(number);
}

addEventListener("keydown", (event) => {
  const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key], end = { Home: 0, End: last }[event.key];
  if (event.altKey || event.metaKey || (!way && end === undefined)) return;
  event.preventDefault();
  if (way) move(event.ctrlKey ? "round" : event.shiftKey ? "turn" : "step", way);
  else show(end);
});
addEventListener("click", (event) => {
  const { unit, way, event: chosen } = event.target.dataset;
  if (unit) move(unit, Number(way));
  if (chosen) {
    show(moveOf(Number(chosen)));
    if (event.target.closest("#mistakes")) byId("board").scrollIntoView();
  }
});
byId("curve").addEventListener("click", (event) => {
  if (event.target.dataset.event) return;
  const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(byId("curve").getScreenCTM().inverse());
  const distances = steps.map((_, number) => Math.abs(xOf(number) - x));
  show(distances.indexOf(Math.min(...distances)));
});
if (game.chances.length) drawCurve();
show(0);
