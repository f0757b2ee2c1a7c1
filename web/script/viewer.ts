// The element <hashlife-viewer>. It starts its explorer when it is first seen or asked for anything.

import { Connection } from "./connection";
import { Face } from "./face";
import { MAX_LINK_LENGTH, type Saved, fromFragment, toLink } from "./link";
import { Keeper } from "./keeper";
import type { Bytes, Controls, ExplorerEvent, Place } from "./messages";

/** What a full page opens on, unless it is told otherwise. */
const FIRST_PATTERN = "breeder";
/** Chat and mail programs may cut a longer link short. */
const SAFE_LINK_LENGTH = 8000;
/** An explorer that fails twice within so many milliseconds is not restarted until the user asks. */
const PROBATION = 60_000;
const NO_BYTES = new Uint8Array();

export class Viewer extends HTMLElement {
  readonly #face = new Face(
    this,
    () => this.#isPage,
    (input, bytes) => this.#connection?.send(input, bytes),
  );
  readonly #sight = new IntersectionObserver((changes) =>
    this.#see(changes.at(-1)?.isIntersecting ?? false),
  );
  /** Has the browser ask before the page is left with edits that would be lost. */
  readonly #guard = (event: BeforeUnloadEvent): void => {
    const { isUnsaved = false, isKept = false } = this.#controls ?? {};
    if (this.#face.hasTypedComments || (isUnsaved && !(isKept && this.#keeper?.isSafe)))
      event.preventDefault();
  };
  #connection: Connection | undefined;
  #ready: Promise<void> | undefined;
  #isInSight = false;
  #controls: Controls | undefined;
  /** The file that the present cells follow from, which a new explorer can start with. */
  #kept: { name: string; bytes: Bytes } | undefined;
  #keeper: Keeper | undefined;
  #failedAt = -Infinity;

  /** Settles when the element's own pattern is open, or could not be opened. */
  get ready(): Promise<void> {
    return (this.#ready ??= this.#start());
  }

  get generation(): bigint {
    return BigInt(this.#controls?.generation ?? 0);
  }

  get population(): bigint {
    return BigInt(this.#controls?.population ?? 0);
  }

  /** Opens a pattern in any format. If that fails, the old one stays. */
  async load(
    pattern: string | Blob | BufferSource,
    name = pattern instanceof File ? pattern.name : "pattern",
  ): Promise<void> {
    const connection = await this.#connected();
    const bytes = new Uint8Array(await new Blob([pattern]).arrayBuffer());
    if (bytes.length === 0) throw new Error(`${name} is empty`);
    await connection.call(
      { type: "load", name: name || "pattern", place: null, isUnsaved: false, mayStart: false },
      bytes,
    );
  }

  async advance(generations: bigint | number): Promise<void> {
    await (
      await this.#connected()
    ).call({ type: "advance", generations: BigInt(generations).toString() });
  }

  /** The present pattern, as a file of this name would hold it. */
  async toBytes(name: string): Promise<Bytes> {
    return (await this.#connected()).call({ type: "write", name });
  }

  connectedCallback(): void {
    this.#sight.observe(this);
    addEventListener("beforeunload", this.#guard);
  }

  disconnectedCallback(): void {
    this.#sight.disconnect();
    removeEventListener("beforeunload", this.#guard);
    // An element that is only being moved is back by then.
    queueMicrotask(() => this.isConnected || this.#stop("The viewer was taken out of the page"));
  }

  /** In a frame, the address and the storage are those of the page around it. */
  get #isPage(): boolean {
    return this.hasAttribute("page") && window === top;
  }

  /**
   * Identifies what the page has been asked to open. The end of a long `src` is enough: a `data:`
   * address of a gzip file ends in its checksum.
   */
  get #source(): string {
    return `${location.hash} ${(this.getAttribute("src") ?? this.textContent).slice(-200)}`;
  }

  #see(isInSight: boolean): void {
    this.#isInSight = isInSight;
    this.#connection?.setInSight(isInSight);
    // `#start` has already shown the user any failure.
    if (isInSight) this.ready.catch(() => undefined);
  }

  async #connected(): Promise<Connection> {
    await this.ready.catch(() => undefined);
    if (!this.#connection) throw new Error("The viewer is not running");
    return this.#connection;
  }

  async #start(): Promise<void> {
    try {
      const connection = this.#connect();
      // The element's text may not have been read yet.
      if (document.readyState === "loading") {
        await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
      }
      const last = this.#saved();
      const before = last ?? (this.#isPage ? await this.#becomePage() : undefined);
      const { bytes, ...rest } = before ?? (await this.#own());
      connection.setInSight(this.#isInSight);
      if (rest.name) await connection.call({ type: "load", ...rest, mayStart: !rest.place }, bytes);
      if (!last && !rest.isUnsaved) void this.#offerAbandoned();
    } catch (error) {
      this.#complain(error);
      throw error;
    } finally {
      this.#connection?.setInSight(this.#isInSight);
    }
  }

  #connect(): Connection {
    // A browser may tell its device's memory, in GiB.
    const { deviceMemory = 2 } = navigator as { deviceMemory?: number };
    const mebibytes = Number(this.getAttribute("memory")) || Math.min(1024, 256 * deviceMemory);
    const options = {
      mebibytes: Math.round(Math.min(Math.max(mebibytes, 16), 2048)),
      isPage: this.#isPage,
      draws: this.#isPage && matchMedia("(pointer: fine)").matches,
    };
    this.#connection = new Connection(this.#face.newCanvas(), options, (event, bytes) =>
      this.#hear(event, bytes),
    );
    this.#face.introduce();
    return this.#connection;
  }

  #stop(reason: string): void {
    this.#connection?.close(reason);
    this.#connection = this.#ready = undefined;
  }

  #saved(): Saved | undefined {
    const { place = null, isUnsaved = false } = this.#controls ?? {};
    return this.#kept && { ...this.#kept, place, isUnsaved };
  }

  /** The pattern of the element's `src` or its text. With neither, it has no name. */
  async #own(): Promise<Saved> {
    const src = this.getAttribute("src");
    // Forums write a new line as <br>. The first row of a picture may begin with dead cells.
    const lines = [...this.childNodes].map((it) => (it.nodeName === "BR" ? "\n" : it.textContent));
    const text = lines
      .join("")
      .replace(/^\s*\n/, "")
      .trimEnd();
    const named = (name: string, bytes: Bytes): Saved => ({
      name: this.getAttribute("name") || name,
      bytes,
      place: null,
      isUnsaved: false,
    });
    if (src === null && text) return named("pattern", new TextEncoder().encode(text));
    if (src === null) return { ...named("", NO_BYTES), name: this.#isPage ? FIRST_PATTERN : "" };
    const address = new URL(src, document.baseURI);
    if (address.protocol === "file:") {
      throw new Error(
        `${src}: a browser reads "src" only over HTTP. Serve this page, or put the pattern inside the element`,
      );
    }
    const response = await fetch(address).catch((error: unknown) => {
      throw new Error(`${src}: it could not be fetched (${String(error)})`);
    });
    if (!response.ok) throw new Error(`${src}: ${response.status} ${response.statusText}`);
    const name =
      address.protocol === "data:" ? "pattern" : (address.pathname.split("/").at(-1) ?? src);
    return named(name, new Uint8Array(await response.arrayBuffer()));
  }

  /** Takes over the keys and the address. Gives what a reload or a link is to show. */
  async #becomePage(): Promise<Saved | undefined> {
    this.#face.fillPage();
    // A reload reads the new link, and leaves any edits to be recovered.
    addEventListener("hashchange", () => location.reload());
    addEventListener("pagehide", () => this.#keeper?.leave(this.#controls?.place ?? null));
    let recalled;
    try {
      this.#keeper = new Keeper();
      recalled = await this.#keeper.recall(this.#source);
    } catch {
      this.#keeper = undefined;
      this.#complain("The browser allows this page no storage, so edits will not survive a reload");
    }
    return recalled ?? fromFragment(location.hash);
  }

  async #offerAbandoned(): Promise<void> {
    const edits = await this.#keeper?.findAbandoned();
    if (!edits) return;
    const age = `on ${new Date(edits.time).toLocaleString()}`;
    this.#connection?.send({ type: "offer", name: edits.name, age }, edits.bytes);
  }

  #hear(event: ExplorerEvent, bytes: Bytes): void {
    this.#face.hear(event, bytes);
    switch (event.type) {
      case "controls": {
        const before = this.#controls;
        this.#controls = event.controls;
        if (before?.isUnsaved !== event.controls.isUnsaved) this.#remember();
        if (this.#isPage && before?.name !== event.controls.name)
          document.title = `${event.controls.name} - Hashlife`;
        break;
      }
      case "keep":
        this.#kept = { name: event.name, bytes };
        this.#remember();
        break;
      case "link":
        void this.#copyLink(event.name, bytes, event.place);
        break;
      case "discardOffer":
        void this.#keeper?.dropAbandoned();
        break;
      case "panic":
        this.#recover(event.text);
        break;
      default:
    }
  }

  #remember(): void {
    const saved = this.#saved();
    if (!saved) return;
    this.#keeper?.keep(saved, this.#source).catch((error: unknown) => {
      this.#complain(`Your edits would not survive a reload: ${String(error)}`);
    });
  }

  async #copyLink(name: string, bytes: Bytes, place: Place | null): Promise<void> {
    const link = bytes.length < MAX_LINK_LENGTH ? toLink(name, bytes, place) : undefined;
    if (link === undefined || link.length > MAX_LINK_LENGTH) {
      return this.#complain("This pattern is too large for a link. Crop it, or save it as a file");
    }
    if (await this.#face.copy(link)) {
      const warning = `. It has ${link.length.toLocaleString("en")} characters, which some programs cut short`;
      this.#connection?.send({
        type: "say",
        text: `Copied a link${link.length > SAFE_LINK_LENGTH ? warning : ""}`,
        isError: false,
      });
    }
  }

  /** Starts a new explorer on what the last one showed. */
  #recover(cause: string): void {
    this.#stop(`The explorer failed: ${cause}`);
    const failedBefore = this.#failedAt;
    this.#failedAt = performance.now();
    if (this.#failedAt - failedBefore < PROBATION) {
      this.#ready = Promise.reject(new Error(cause));
      this.#ready.catch(() => this.#face.fail(`The explorer has stopped: ${cause}`));
      this.#face.offerRescue(this.#kept?.bytes, () => {
        this.#ready = undefined;
        this.#see(this.#isInSight);
      });
    } else {
      const tell = (): void =>
        this.#complain(
          `The explorer failed, perhaps for lack of memory, and has started again. ${cause}`,
        );
      this.ready.then(tell, () => undefined);
    }
  }

  #complain(error: unknown): void {
    const text = error instanceof Error ? error.message : String(error);
    this.#face.fail(text);
    this.#connection?.send({ type: "say", text, isError: true });
  }
}
