// What a full page remembers, so that a reload or a closed tab loses no edits.
//
// Each of the browser's tabs has its own entry in IndexedDB. The view changes with every frame, so it
// is only noted as the page goes away, in the tab's own storage.

import { createStore, del, entries, get, set } from "idb-keyval";

import type { Saved } from "./link";
import type { Place } from "./messages";

/** An entry with no unsaved edits is dropped after so many milliseconds. */
const KEPT_FOR = 24 * 60 * 60 * 1000;

interface Entry extends Saved {
  /** The page, and what it was to open. A reload with another link, or of another file, starts anew. */
  path: string;
  source: string;
  time: number;
}

export class Keeper {
  readonly #store = createStore("hashlife", "tabs");
  readonly #tabKey = `hashlife ${location.pathname}`;
  readonly #tab: { id: string; place: Place | null };
  /** An open tab holds the lock of its entry. A page that is served by plain HTTP has no locks. */
  readonly #locks = navigator.locks as LockManager | undefined;
  #offered: string | undefined;
  #writes = 0;
  #hasFailed = false;

  /** It throws where the browser allows no storage. */
  constructor() {
    const noted = sessionStorage.getItem(this.#tabKey);
    this.#tab = noted
      ? (JSON.parse(noted) as { id: string; place: Place | null })
      : { id: "", place: null };
    // A duplicate of this tab would get a copy of the note, and then write over this tab's entry.
    sessionStorage.removeItem(this.#tabKey);
  }

  /** Whether all that it was given is stored, where no other tab can discard it. */
  get isSafe(): boolean {
    return this.#locks !== undefined && this.#writes === 0 && !this.#hasFailed;
  }

  /** What this tab showed before a reload. If there is nothing, the tab gets a new entry. */
  async recall(source: string): Promise<Saved | undefined> {
    const entry = await get<Entry>(this.#tab.id, this.#store);
    const isOwn = entry?.source === source;
    if (!isOwn) this.#tab.id = `${Date.now()} ${Math.random()}`;
    void this.#locks?.request(this.#tab.id, () => new Promise(() => undefined));
    return isOwn ? { ...entry, place: this.#tab.place } : undefined;
  }

  async keep(saved: Saved, source: string): Promise<void> {
    const entry: Entry = { ...saved, path: location.pathname, source, time: Date.now() };
    this.#writes++;
    try {
      await set(this.#tab.id, entry, this.#store);
      this.#hasFailed = false;
    } catch (error) {
      this.#hasFailed = true;
      throw error;
    } finally {
      this.#writes--;
    }
  }

  leave(place: Place | null): void {
    sessionStorage.setItem(this.#tabKey, JSON.stringify({ ...this.#tab, place }));
  }

  /** The latest unsaved edits of a tab that has left this page, and when they were made. */
  async findAbandoned(): Promise<(Saved & { time: number }) | undefined> {
    const open = [this.#tab.id, ...((await this.#locks?.query())?.held ?? []).map((it) => it.name)];
    const others = (await entries<string, Entry>(this.#store)).filter(([id]) => !open.includes(id));
    for (const [id, entry] of others) {
      if (!entry.isUnsaved && entry.time < Date.now() - KEPT_FOR) await del(id, this.#store);
    }
    const edited = others.filter(
      ([, entry]) => entry.isUnsaved && entry.path === location.pathname,
    );
    const [id, entry] = edited.sort(([, a], [, b]) => b.time - a.time)[0] ?? [];
    this.#offered = id;
    return entry;
  }

  /** Drops the edits that were found, once they have been recovered or discarded. */
  async dropAbandoned(): Promise<void> {
    if (this.#offered !== undefined) await del(this.#offered, this.#store);
    this.#offered = undefined;
  }
}
