// All that the user sees and touches of one viewer: the picture, the bars, the dialogs, the keys, the
// clipboard and the files.

import { Bars } from "./bars";
import { copyByCommand, download, element } from "./dom";
import type { Bytes, ExplorerEvent, Panel, Send } from "./messages";
import { Panels } from "./panels";
import { Pointers, scaleOf } from "./pointers";
import style from "./style.css";

/** This key is left to the browser, whose paste event brings the text and needs no permission. */
const PASTE_KEY = "Control+v";
const ARIA_LABEL = "The pattern. Enter runs it, and ? lists the keys";

export class Face {
  readonly #send: Send;
  readonly #bars: Bars;
  readonly #panels: Panels;
  readonly #frame = element("div", { className: "frame" });
  readonly #surface = element("div", {
    className: "surface",
    tabIndex: 0,
    role: "application",
    ariaLabel: ARIA_LABEL,
  });
  readonly #chooser = element("input", { type: "file", hidden: true, multiple: true });
  readonly #darkness = matchMedia("(prefers-color-scheme: dark)");
  /** The keys that have actions, which the browser is not to act on as well. */
  #keys = new Set<string>();
  /** Keys that the explorer has yet to take. A dialog waits for them, since they may be its text. */
  #keysUnderWay = 0;
  #waitingPanel: Panel | null | undefined;

  constructor(host: HTMLElement, isPage: () => boolean, send: Send) {
    this.#send = send;
    this.#bars = new Bars((action) => send({ type: "perform", action }), send);
    this.#panels = new Panels(send);
    const picture = element("div", { className: "picture" }, this.#surface, this.#bars.over);
    this.#frame.append(
      this.#bars.top,
      picture,
      this.#bars.bottom,
      this.#panels.dialog,
      this.#chooser,
    );
    const root = host.attachShadow({ mode: "open" });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(style);
    root.adoptedStyleSheets = [sheet];
    root.append(this.#frame);

    // An embedded viewer leaves the wheel to the page until it is clicked.
    new Pointers(this.#surface, send, () => isPage() || root.activeElement !== null);
    new ResizeObserver(() => this.#resize()).observe(this.#surface);
    this.#darkness.onchange = () => this.#setTheme();
    this.#frame.onkeydown = (event) => this.#press(event);
    // The focus falls to the body after a click on a bar, or when its button is disabled.
    document.addEventListener("keydown", (event) => {
      if (event.target === document.body && isPage()) this.#press(event);
    });
    // After a click, Enter is to run the pattern and not to press that button again.
    this.#frame.onpointerup = ({ target }) => {
      if (target instanceof Element && target.closest("button") && !target.closest("dialog"))
        this.focus();
    };
    document.addEventListener("paste", (event) => {
      if ((isPage() || root.activeElement !== null) && !this.#panels.dialog.open)
        this.#paste(event);
    });
    this.#chooser.onchange = () => void this.#openFiles([...(this.#chooser.files ?? [])]);
    this.#frame.ondragover = (event) => event.preventDefault();
    this.#frame.ondrop = (event) => {
      event.preventDefault();
      void this.#openFiles([...(event.dataTransfer?.files ?? [])]);
    };
  }

  /** A new canvas, since each can be given to only one worker. */
  newCanvas(): HTMLCanvasElement {
    const canvas = element("canvas");
    this.#surface.replaceChildren(canvas);
    this.#panels.show(null);
    this.#keysUnderWay = 0;
    return canvas;
  }

  /** Sends a new explorer its size and theme. */
  introduce(): void {
    this.#resize();
    this.#setTheme();
  }

  get hasTypedComments(): boolean {
    return this.#panels.hasTypedComments;
  }

  /**
   * For a viewer that has the page to itself. It takes all touches, which an embedded one does only
   * while it has the focus.
   */
  fillPage(): void {
    this.#frame.classList.add("page");
    this.focus();
  }

  /**
   * Replaces the picture of an explorer that has stopped with buttons to restart it or save its
   * pattern.
   */
  offerRescue(kept: Bytes | undefined, restart: () => void): void {
    const buttons = [element("button", { onclick: restart }, "Try again")];
    // A file's format is told by its content.
    if (kept)
      buttons.push(
        element("button", { onclick: () => download("rescued.mc.gz", kept) }, "Save the pattern"),
      );
    // The picture would capture the pointer.
    const onpointerdown = (event: Event): void => event.stopPropagation();
    this.#surface.replaceChildren(
      element("div", { className: "rescue", onpointerdown }, ...buttons),
    );
  }

  focus(): void {
    this.#surface.focus({ preventScroll: true });
  }

  /** For when there is no explorer to show a notice. */
  fail(text: string): void {
    this.#bars.say(text, true);
  }

  hear(event: ExplorerEvent, bytes: Bytes): void {
    switch (event.type) {
      case "commands":
        this.#bars.build(event.commands, event.menus);
        this.#panels.commands = event.commands;
        this.#keys = new Set(
          event.commands.flatMap((command) => command.keys.map(([, named]) => named)),
        );
        break;
      case "controls":
        this.#bars.show(event.controls);
        this.#panels.on = event.controls.on;
        this.#frame.classList.toggle("dark", event.controls.isDark);
        this.#surface.classList.toggle("pans", event.controls.pans);
        break;
      case "panel":
        this.#waitingPanel = event.panel;
        this.#showPanel();
        break;
      case "keyTaken":
        this.#keysUnderWay = Math.max(0, this.#keysUnderWay - 1);
        this.#showPanel();
        break;
      case "chooseFile":
        this.#chooser.value = "";
        this.#chooser.click();
        break;
      case "readClipboard":
        void this.#readClipboard(event.action);
        break;
      case "copy":
        void this.copy(event.text);
        break;
      case "download":
        download(event.name, bytes);
        break;
      default:
    }
  }

  /** If the browser refuses, this tells the user and returns false. */
  async copy(text: string): Promise<boolean> {
    try {
      await navigator.clipboard.writeText(text);
      return true;
    } catch {
      if (copyByCommand(text)) return true;
      this.#send({
        type: "say",
        text: "The browser did not let this page use the clipboard",
        isError: true,
      });
      return false;
    }
  }

  /** If the browser refuses, the last copy that was made here is used. */
  async #readClipboard(action: string): Promise<void> {
    const read = async (): Promise<string> => navigator.clipboard.readText();
    this.#send({ type: "paste", action, text: await read().catch(() => null) });
  }

  #paste(event: ClipboardEvent): void {
    event.preventDefault();
    const files = [...(event.clipboardData?.files ?? [])];
    if (files.length > 0) void this.#openFiles(files);
    else
      this.#send({
        type: "paste",
        action: "paste",
        text: event.clipboardData?.getData("text") || null,
      });
  }

  /** Any rules come first, since the pattern may need them. */
  async #openFiles(files: File[]): Promise<void> {
    const isRule = (file: File): boolean => file.name.toLowerCase().endsWith(".rule");
    const pattern = files.find((file) => !isRule(file));
    for (const file of [...files.filter(isRule), ...(pattern ? [pattern] : [])]) {
      try {
        const opens = file === pattern || !pattern;
        this.#send(
          { type: "file", name: file.name, opens },
          new Uint8Array(await file.arrayBuffer()),
        );
      } catch (error) {
        this.#send({ type: "say", text: `${file.name}: ${String(error)}`, isError: true });
      }
    }
    this.focus();
  }

  #press(event: KeyboardEvent): void {
    const { target, shiftKey: shift } = event;
    // AltGr is reported as Ctrl with Alt, and types a character.
    const isTyped = event.getModifierState("AltGraph");
    const ctrl = (event.ctrlKey || event.metaKey) && !isTyped;
    const key = ctrl && shift && event.key.length === 1 ? event.key.toUpperCase() : event.key;
    const name = `${ctrl ? "Control+" : ""}${shift && key.length > 1 ? "Shift+" : ""}${key}`;
    const pressesButton = target instanceof HTMLButtonElement && (key === "Enter" || key === " ");
    const isFields =
      target instanceof HTMLInputElement && (target.type !== "range" || key.length > 1);
    const isTaken = this.#panels.dialog.open || isFields || pressesButton;
    if (isTaken || name === PASTE_KEY || (event.altKey && !isTyped)) return;
    if (this.#keys.has(name)) event.preventDefault();
    // Other characters go too: they may be the first for a form that is yet to appear.
    if (this.#keys.has(name) || (key.length === 1 && !ctrl)) {
      this.#keysUnderWay++;
      this.#send({ type: "key", key, ctrl, shift });
    }
  }

  #showPanel(): void {
    const panel = this.#waitingPanel;
    if (panel === undefined || this.#keysUnderWay > 0) return;
    this.#waitingPanel = undefined;
    this.#panels.show(panel, this.#bars.menuButton(panel?.title ?? ""));
  }

  #resize(): void {
    const { width, height } = this.#surface.getBoundingClientRect();
    const scale = scaleOf();
    if (width * height > 0) {
      this.#send({
        type: "resize",
        width: Math.round(width * scale),
        height: Math.round(height * scale),
        scale,
      });
    }
  }

  #setTheme(): void {
    this.#frame.classList.toggle("dark", this.#darkness.matches);
    this.#send({ type: "theme", isDark: this.#darkness.matches });
  }
}
