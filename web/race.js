// The page's benchmark: jumps beside bgolly and the native binary, frames during a jump, and the first
// picture. docs/web.md has the method.

import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";

import { Site } from "./tests/support.js";

const text = (value) => ({ type: "string", default: value });
const { values: options } = parseArgs({
  options: {
    workloads: text(resolve(import.meta.dirname, "../benches/workloads.tsv")),
    /** Names of rows or of classes. */
    rows: text("hash"),
    binary: text(resolve(import.meta.dirname, "../target/release/hashlife")),
    bgolly: text("bgolly"),
    patterns: text("/usr/share/golly/Patterns"),
    repeats: text("3"),
  },
});
const MEBIBYTES = "1024";
const PAN_SECONDS = 4;
/** After a page is opened or closed, Chromium's other processes keep a core busy for a moment. */
const SETTLING_MS = 1000;

const site = await Site.start();
site.binary = resolve(options.binary);

function selectedRows() {
  const lines = readFileSync(options.workloads, "utf8").trim().split("\n");
  const [names, ...rows] = lines.filter((it) => !it.startsWith("#")).map((it) => it.split("\t"));
  const wanted = options.rows.split(",");
  return rows
    .map((row) => Object.fromEntries(names.map((name, column) => [name, row[column]])))
    .filter((row) => wanted.includes(row.name) || wanted.includes(row.class));
}

/** Puts a row's pattern in the site's folder, and gives its name. */
function provide({ pattern }) {
  const [, kind, place] = /^(?:(\w+):)?(.*)/.exec(pattern);
  if (kind === "builtin" || kind === "soup") {
    const [size, ...rule] = place.split(":");
    const soup = ["soup", "--size", size, "--seed", "1", "--rule", rule.join(":"), "--out"];
    site.write("made.rle", site.native(...(kind === "soup" ? soup : ["convert", place]), "-"));
    return "made.rle";
  }
  const folder = kind === "golly" ? options.patterns : dirname(options.workloads);
  copyFileSync(join(folder, place), site.path(basename(place)));
  return basename(place);
}

function seconds(act) {
  const start = performance.now();
  act();
  return (performance.now() - start) / 1000;
}

/** The median of each of the figures that `measure` gives. */
async function medians(measure) {
  const runs = [];
  while (runs.length < Number(options.repeats)) {
    runs.push(await measure());
    await site.closePages();
  }
  const middle = (figures) => figures.sort((a, b) => a - b)[figures.length >> 1];
  return runs[0].map((_, index) => middle(runs.map((run) => run[index])));
}

/** In a new page, so that nothing is remembered or has been optimised. */
async function timeInPage(name, generations, population) {
  const element = `<hashlife-viewer memory="${MEBIBYTES}"></hashlife-viewer>`;
  const viewer = await site.visit(site.served(site.embed(element)));
  await viewer.ready();
  await sleep(SETTLING_MS);
  const jump = async (viewer, [name, generations]) => {
    const bytes = await (await fetch(name)).blob();
    const start = performance.now();
    await viewer.load(bytes, name);
    await viewer.advance(generations);
    return (performance.now() - start) / 1000;
  };
  const taken = await viewer.element.evaluate(jump, [name, generations]);
  if ((await viewer.get("population")) !== population) throw new Error(`${name}: wrong population`);
  await site.closePages();
  await sleep(SETTLING_MS);
  return taken;
}

async function race(row) {
  const name = provide(row);
  const [base, power = "1"] = row.generations.split("^");
  const generations = BigInt(base) ** BigInt(power);
  const start = BigInt(JSON.parse(site.native("info", name, "--json")).generation);
  const ours = ["run", name, "--gens", row.generations, "--threads", "1"];
  const peer = ["-q", "-q", "-a", row.golly, "-M", MEBIBYTES, "-i", generations];
  peer.push("-m", start + generations, site.path(name));
  return medians(async () => [
    await timeInPage(name, generations, BigInt(row.population)),
    seconds(() => site.native(...ours, "--memory", `${MEBIBYTES}M`)),
    seconds(() => execFileSync(options.bgolly, peer.map(String), { stdio: "ignore" })),
  ]);
}

/** Frames a second, and the longest wait for one, while a soup is dragged about during a jump. */
async function pan() {
  const viewer = await site.fullPage({ viewport: { width: 1920, height: 1080 } });
  await viewer.load(site.native("soup", "--size", "2000x2000", "--rule", "B34/S34", "--out", "-"));
  await viewer.surface.press("v");
  await viewer.answer("g", "2^40");
  const progress = viewer.element.getByRole("progressbar");
  await progress.waitFor();
  const { x, y } = await viewer.middle();
  await viewer.page.mouse.move(x, y);
  await viewer.page.mouse.down();
  const [worker] = viewer.page.workers();
  await worker.evaluate(() => {
    const context = OffscreenCanvasRenderingContext2D.prototype;
    const put = context.putImageData;
    globalThis.shown = [];
    context.putImageData = function (...picture) {
      globalThis.shown.push(performance.now());
      put.apply(this, picture);
    };
  });
  // Playwright's own mouse waits for a frame at each move.
  const drag = async (surface, [x, y, length]) => {
    for (const end = performance.now() + length; performance.now() < end;) {
      const turn = (await new Promise(requestAnimationFrame)) / 300;
      const at = { clientX: x + 300 * Math.cos(turn), clientY: y + 300 * Math.sin(turn) };
      surface.dispatchEvent(new PointerEvent("pointermove", at));
    }
  };
  await viewer.surface.evaluate(drag, [x, y, 1000 * PAN_SECONDS]);
  const shown = await worker.evaluate(() => globalThis.shown);
  if (!(await progress.isVisible())) throw new Error("The jump has ended too soon");
  const waits = shown.slice(1).map((time, index) => time - shown[index]);
  return [(1000 * waits.length) / (shown.at(-1) - shown[0]), Math.max(...waits)];
}

/** Milliseconds from the script's arrival to the second frame after the breeder is open. */
async function firstPicture() {
  const note = `<script>
    window.shown = document.querySelector("hashlife-viewer").ready.then(async () => {
      for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
      return performance.now() - performance.getEntriesByType("resource")[0].responseEnd;
    });
  </script>`;
  const name = site.embed(`<hashlife-viewer page></hashlife-viewer>${note}`);
  const { page } = await site.visit(site.served(name));
  return [await page.evaluate(() => window.shown)];
}

try {
  const table = {};
  for (const row of selectedRows()) table[row.name] = await race(row);
  const times = Object.values(table);
  const mean = (column) =>
    Math.exp(times.reduce((sum, it) => sum + Math.log(it[column]), 0) / times.length);
  if (times.length > 1) table["geometric mean"] = [0, 1, 2].map(mean);
  const rounded = (figure) => Number(figure.toPrecision(3));
  for (const [name, [page, native, bgolly]] of Object.entries(table)) {
    const figures = {
      page,
      native,
      bgolly,
      "bgolly / page": bgolly / page,
      "page / native": page / native,
    };
    table[name] = Object.fromEntries(
      Object.entries(figures).map(([key, it]) => [key, rounded(it)]),
    );
  }
  console.table(table);
  const [rate, wait] = (await medians(pan)).map(rounded);
  console.log(`Panning during a jump: ${rate} frames a second, and at most ${wait} ms for one`);
  console.log(`First picture: ${rounded((await medians(firstPicture))[0])} ms`);
} finally {
  await site.stop();
}
