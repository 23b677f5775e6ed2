/**
 * Keeps the session in the page's entry of the history, and never adds an entry. The entry's state has all of
 * it, for a reload or Back. Its address has what fits in a link, for whoever copies that.
 */
import { linkTo, readLink, type Link } from "./link.ts";
import { isSession, type Session } from "./session.ts";

/** Browsers ignore a page that changes its history too often, and saving a large text at each key would be felt. */
const PAUSE_MS = 250;

export class Address {
  private timer: number | undefined;
  /** Rises whenever a link that is still being packed goes out of date. */
  private version = 0;
  private isBehind = false;
  /** While a link is unpacked, the page does not hold its session yet, and must not write over it. */
  private unpacking: Promise<Session> | undefined;

  constructor(private readonly session: () => Session) {
    // The address must stay as it is from here on: if it changes during a reload, Chromium drops the state.
    addEventListener("beforeunload", () => {
      this.drop();
      if (this.isBehind) history.replaceState(session(), "");
    });
  }

  /** What the entry holds, unless another is read by then. Throws if that is a link that cannot be read. */
  async read(): Promise<Session | undefined> {
    this.drop();
    this.isBehind = false;
    const state: unknown = history.state;
    const own = isSession(state) ? Promise.resolve(state) : readLink(location.hash.slice(1));
    this.unpacking = own;
    try {
      const session = await own;
      return this.unpacking === own ? session : undefined;
    } finally {
      if (this.unpacking === own) this.unpacking = undefined;
    }
  }

  update(): void {
    if (this.unpacking) return;
    this.drop();
    this.isBehind = true;
    this.timer = setTimeout(() => void this.save(), PAUSE_MS);
  }

  async save(): Promise<Link> {
    this.drop();
    const { version } = this;
    const session = this.session();
    const link = await linkTo(session);
    if (version === this.version) {
      history.replaceState(session, "", `#${link.fragment}`);
      this.isBehind = false;
    }
    return link;
  }

  private drop(): void {
    clearTimeout(this.timer);
    this.version++;
  }
}
