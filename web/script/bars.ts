// The menus, buttons and status line around the picture, made from the table of actions.

import { element, icon, setText } from "./dom";
import type { Command, Controls, Send } from "./messages";

/** The groups whose buttons stand above the picture. */
const TOOL_GROUPS = ["File", "Edit", "View", "Show"];
/** A viewer with no room for those groups shows these actions beside the playback buttons. */
const ESSENTIALS = ["fit", "dive", "palette"];
const TIMELINE_NOTCHES = 1000;

export class Bars {
  readonly top = element("header");
  readonly bottom = element("footer");
  /** Floats over the picture. */
  readonly over = element("div", { className: "over" });

  readonly #perform: (action: string) => void;
  readonly #send: Send;
  readonly #buttons: [action: string, button: HTMLButtonElement][] = [];
  readonly #menus = element("nav", { ariaLabel: "Menus" });
  readonly #name = element("span", { className: "name" });
  readonly #status = element("div", { className: "status" });
  readonly #cell = element("span", { className: "cell" });
  readonly #selection = element("div", {
    className: "selection",
    role: "toolbar",
    ariaLabel: "Selection",
    hidden: true,
  });
  readonly #selected = element("span");
  readonly #notice = element("p", { className: "notice", role: "status" });
  readonly #progress = element("div", { className: "progress", hidden: true });
  readonly #doing = element("span");
  readonly #done = element("progress", { max: 100, ariaLabel: "Progress" });
  readonly #pen = element("input", {
    type: "number",
    min: "1",
    ariaLabel: "State to draw",
    title: "State to draw",
  });
  readonly #timeline = element("input", {
    type: "range",
    max: String(TIMELINE_NOTCHES),
    ariaLabel: "Timeline",
    title: "Timeline",
  });
  #isScrubbing = false;

  constructor(perform: (action: string) => void, send: Send) {
    this.#perform = perform;
    this.#send = send;
    this.#progress.append(
      this.#doing,
      this.#done,
      element("button", { onclick: () => perform("stop") }, "Cancel"),
    );
    this.over.append(
      this.#selection,
      element("div", { className: "messages" }, this.#notice, this.#progress),
    );
    this.#pen.onchange = () =>
      send({ type: "pen", state: Math.min(255, Math.max(1, Math.round(Number(this.#pen.value)))) });
    this.#timeline.oninput = () => {
      send({
        type: "scrub",
        position: this.#timeline.valueAsNumber / TIMELINE_NOTCHES,
        isFirst: !this.#isScrubbing,
      });
      this.#isScrubbing = true;
    };
    this.#timeline.onchange = () => (this.#isScrubbing = false);
  }

  build(commands: Command[], menus: string[]): void {
    this.#buttons.length = 0;
    const buttons = (such: (command: Command) => boolean): HTMLButtonElement[] =>
      commands
        .filter((command) => command.icon !== null && such(command))
        .map((command) => this.#button(command));
    const group = (name: string): HTMLElement =>
      element(
        "div",
        { role: "group", ariaLabel: name },
        ...buttons((command) => command.group === name),
      );

    const menu = (name: string, group: number): HTMLElement =>
      element(
        "button",
        { ariaHasPopup: "true", onclick: () => this.#send({ type: "menu", group }) },
        name,
      );
    this.#menus.replaceChildren(...menus.map(menu), this.#name);
    const tools = element(
      "div",
      { className: "tools", role: "toolbar", ariaLabel: "Tools" },
      ...TOOL_GROUPS.map(group),
      this.#pen,
    );
    this.top.replaceChildren(this.#menus, tools);
    this.#selection.replaceChildren(this.#selected, group("Selection"));
    const essentials = element(
      "div",
      { className: "essentials" },
      ...buttons((it) => ESSENTIALS.includes(it.name)),
    );
    const time = element(
      "div",
      { className: "time", role: "toolbar", ariaLabel: "Time" },
      group("Time"),
      this.#timeline,
      essentials,
    );
    this.bottom.replaceChildren(
      time,
      element("div", { className: "figures" }, this.#status, this.#cell),
    );
  }

  show(controls: Controls): void {
    setText(this.#name, `${controls.isUnsaved ? "• " : ""}${controls.name}`);
    for (const [action, button] of this.#buttons) {
      const isOn = controls.on.includes(action);
      if (isOn !== (button.ariaPressed === "true")) {
        button.ariaPressed = isOn ? "true" : null;
        if (action === "run") button.replaceChildren(icon(isOn ? "Pause" : "Play"));
      }
      button.disabled = controls.idle.includes(action);
    }
    for (const [index, [label, value, action]] of controls.status.entries()) {
      const button =
        this.#status.children[index] ??
        this.#status.appendChild(
          element(
            "button",
            { onclick: () => this.#perform(action) },
            element("small", {}, label),
            " ",
            element("span"),
          ),
        );
      if (button.lastChild) setText(button.lastChild, value);
    }
    setText(this.#cell, controls.cell ?? "");
    this.#selection.hidden = controls.selection === null;
    setText(this.#selected, controls.selection ?? "");

    const [pen, highest] = controls.pen;
    this.#pen.hidden = highest < 2;
    this.#pen.max = String(highest);
    if (!this.#pen.matches(":focus")) this.#pen.value = String(pen);
    this.#timeline.disabled = controls.timeline === null;
    if (!this.#isScrubbing)
      this.#timeline.valueAsNumber = (controls.timeline ?? 0) * TIMELINE_NOTCHES;

    this.say(...(controls.notice ?? ["", false]));
    const [doing, percent] = controls.progress ?? ["", null];
    this.#progress.hidden = controls.progress === null;
    setText(this.#doing, doing);
    if (percent === null) this.#done.removeAttribute("value");
    else this.#done.value = percent;
  }

  say(text: string, isError: boolean): void {
    setText(this.#notice, text);
    this.#notice.classList.toggle("error", isError);
  }

  /** The button that opens a menu. */
  menuButton(name: string): Element | undefined {
    return [...this.#menus.children].find((button) => button.textContent === name);
  }

  #button({ name, label, keys, icon: shape }: Command): HTMLButtonElement {
    const title = [label, ...keys.map(([shown]) => shown)].join("   ");
    const button = element(
      "button",
      { ariaLabel: label, title, onclick: () => this.#perform(name) },
      icon(shape ?? ""),
    );
    this.#buttons.push([name, button]);
    return button;
  }
}
