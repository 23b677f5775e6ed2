/**
 * Keeps the session in the page's entry of the history, and never adds an entry. The entry's state has all of
 * it at once, for a reload or Back. Its address follows once the text is packed, for whoever copies that.
 */
import { linkTo, readLink, type Link } from "./link.ts";
import { isSession, type Session } from "./session.ts";

const PAUSE_MS = 250;
/** Browsers ignore a page that changes its history too often, so steady typing waits for a pause. */
const MOST_PROMPT_SAVES = 60;
const COUNTED_MS = 10_000;
/** In characters. Saving more at each key would be felt, so that waits too. */
const LONGEST_PROMPT_SAVE = 200_000;

export class Address {
  private timer: number | undefined;
  /** Rises whenever a link that is still being packed goes out of date. */
  private version = 0;
  private promptSaves = 0;
  /** While a link is unpacked, the page does not hold its session yet, and must not write over it. */
  private unpacking: Promise<Session> | undefined;

  constructor(private readonly session: () => Session) {}

  /** What the entry holds, unless another is read by then. Throws if that is a link that cannot be read. */
  async read(): Promise<Session | undefined> {
    this.drop();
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
    this.timer = setTimeout(() => void this.save(), PAUSE_MS);
    const session = this.session();
    if (this.promptSaves === MOST_PROMPT_SAVES || session.text.length > LONGEST_PROMPT_SAVE) return;
    this.promptSaves++;
    setTimeout(() => this.promptSaves--, COUNTED_MS);
    history.replaceState(session, "");
  }

  async save(): Promise<Link> {
    this.drop();
    const { version } = this;
    const session = this.session();
    const link = await linkTo(session);
    if (version === this.version) history.replaceState(session, "", `#${link.fragment}`);
    return link;
  }

  private drop(): void {
    clearTimeout(this.timer);
    this.version++;
  }
}
