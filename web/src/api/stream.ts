/** The WebSocket, kept open. It carries state, not a log, so reconnecting is all the recovery there is. */
import { dropToken, storedToken } from "./identity";
import type { Message } from "./types";

interface Listener {
  opened(): void;
  message(message: Message): void;
  lost(): void;
  /** This browser has no identity, or none that the server knows. */
  anonymous(): void;
}

const UNKNOWN_TOKEN = 4401;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 8_000;

/** Doubles with each failure, and is spread out so that a restarted server is not met by everyone at once. */
export const waitMs = (failures: number, chance: number) =>
  Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** failures) * (0.5 + chance / 2);

export class Stream {
  private socket?: WebSocket;
  private token?: string;
  private failures = 0;
  private retry?: ReturnType<typeof setTimeout>;

  constructor(private readonly listener: Listener) {}

  /** Connects, unless already connected as this browser's present identity. */
  async ensure(): Promise<void> {
    const token = await storedToken().catch(() => undefined);
    if (this.socket && token === this.token) return;
    this.close();
    if (token) this.open(token);
    else this.listener.anonymous();
  }

  /** For when the socket may be dead without knowing it: a phone that slept, or changed networks. */
  restart(): Promise<void> {
    this.close();
    return this.ensure();
  }

  close(): void {
    clearTimeout(this.retry);
    if (this.socket) this.socket.onmessage = this.socket.onclose = null;
    this.socket?.close();
    this.socket = undefined;
  }

  private open(token: string): void {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/v1/stream`);
    this.socket = socket;
    this.token = token;
    socket.onopen = () => {
      this.listener.opened();
      socket.send(JSON.stringify({ type: "hello", token }));
    };
    socket.onmessage = ({ data }) => {
      this.failures = 0;
      this.listener.message(JSON.parse(data));
    };
    socket.onclose = ({ code }) => {
      this.socket = undefined;
      if (code === UNKNOWN_TOKEN) return dropToken(token).then(() => this.ensure());
      this.listener.lost();
      this.retry = setTimeout(() => this.ensure(), waitMs(this.failures++, Math.random()));
    };
  }
}
