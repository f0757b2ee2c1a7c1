// The worker that one viewer's explorer runs in. It passes messages, and keeps the frames and the work going.

import * as glue from "built:glue";

import type { Bytes, ExplorerEvent, FromWorker, Input, ToWorker } from "../messages";
import { Instance } from "./instance";
import { type Painted, show } from "./picture";

const NO_BYTES = new Uint8Array();

let running: { instance: Instance; context: OffscreenCanvasRenderingContext2D } | undefined;
/** The messages that came while the module was being started. */
const early: ToWorker[] = [];
let isWorking = false;
let mayHaveWork = false;
/** The frame that has been asked for. Out of sight there is none. */
let nextFrame: number | undefined;

/**
 * Moves of the pointer that wait for a frame. The page sends one a frame, sometimes just before this
 * worker's frame and sometimes after it. Taken as they come, some frames would show two and others none.
 */
const moves: Input[] = [];

function takeMoves(count: number): void {
  for (const move of moves.splice(0, count)) glue.send(JSON.stringify(move), NO_BYTES);
}

function post(event: ExplorerEvent, bytes: Bytes = NO_BYTES): void {
  postMessage({ event, bytes } satisfies FromWorker, {
    transfer: bytes.length > 0 ? [bytes.buffer] : [],
  });
}

/** The explorer calls this. The bytes lie in its own memory. */
function hashlifeEvent(json: string, bytes: Uint8Array): void {
  const event = JSON.parse(json) as ExplorerEvent;
  if (event.type === "savePicture") void savePicture(event.name);
  else post(event, bytes.slice());
}

async function savePicture(name: string): Promise<void> {
  const png = await running?.context.canvas.convertToBlob();
  if (png) post({ type: "download", name }, new Uint8Array(await png.arrayBuffer()));
}

async function work(): Promise<void> {
  mayHaveWork = true;
  if (isWorking) return;
  isWorking = true;
  while (mayHaveWork) {
    mayHaveWork = false;
    if (await running?.instance.work()) mayHaveWork = true;
  }
  isWorking = false;
}

function frame(): void {
  nextFrame = requestAnimationFrame(frame);
  takeMoves(Math.max(1, moves.length - 1));
  if (running && glue.tick()) {
    const painted = JSON.parse(glue.paint()) as Painted;
    show(running.context, painted, running.instance.memory);
  }
  void work();
}

async function take(message: ToWorker): Promise<void> {
  if ("start" in message) {
    const instance = await Instance.start(message.module);
    const context = message.canvas.getContext("2d", { alpha: false });
    if (!context) throw new Error("This browser cannot draw from a worker");
    glue.start(JSON.stringify(message.start));
    running = { instance, context };
    for (const waiting of early.splice(0)) void take(waiting);
  } else if (!running) {
    early.push(message);
  } else if ("input" in message && message.input.type === "move") {
    moves.push(message.input);
  } else if ("input" in message) {
    takeMoves(moves.length);
    glue.send(JSON.stringify(message.input), message.bytes ?? NO_BYTES);
    if (message.input.type === "key") post({ type: "keyTaken" });
    await work();
  } else {
    if (nextFrame !== undefined) cancelAnimationFrame(nextFrame);
    nextFrame = message.isInSight ? requestAnimationFrame(frame) : undefined;
  }
}

Object.assign(globalThis, { hashlifeEvent });
addEventListener("message", (message: MessageEvent<ToWorker>) => void take(message.data));
// After a trap, such as for lack of memory, nothing in the module can be trusted.
addEventListener("error", (error) => post({ type: "panic", text: error.message }));
addEventListener("unhandledrejection", (error) =>
  post({ type: "panic", text: String(error.reason) }),
);
