// The connection to the server, which mends itself.

const REFUSED = 1008;
const TOO_LARGE = 1009;

const refusal = (message, details) => Object.assign(new Error(message), { isRefusal: true }, details);

class Link extends EventTarget {
  #waiting = new Map();
  #requests = 0;
  rooms = [];

  connect() {
    this.#takeSecrets();
    const socket = (this.socket = new WebSocket(`${location.origin.replace("http", "ws")}/socket`));
    const { token = "", invitation = "", identity = "" } = sessionStorage;
    socket.onopen = () => socket.send(JSON.stringify({ token, invitation, identity }));
    socket.onmessage = ({ data }) => this.#hear(JSON.parse(data));
    socket.onclose = ({ code, reason }) => {
      const isLarge = code === TOO_LARGE;
      for (const { reject } of this.#waiting.values()) reject(refusal("That is more than the 2 MB that a message may have.", { isQuiet: !isLarge }));
      this.#waiting.clear();
      this.#tell("lost", { reason: code === REFUSED ? reason : null });
      if (code !== REFUSED) setTimeout(() => this.connect(), 1000);
    };
  }

  ask(what, given = {}) {
    return new Promise((resolve, reject) => {
      if (this.socket.readyState !== WebSocket.OPEN) return reject(refusal("The studio is not connected.", { isQuiet: true }));
      this.#waiting.set(++this.#requests, { resolve, reject });
      this.socket.send(JSON.stringify({ id: this.#requests, do: what, with: given }));
    });
  }

  on(news, signal, hear) {
    this.addEventListener(news, ({ detail }) => hear(detail), { signal });
  }

  #hear(message) {
    if (message.is === "welcome") [sessionStorage.identity, this.invitedTo] = [message.identity, message.invited_to];
    if (message.is === "rooms") this.rooms = message.rooms;
    if (message.is) return this.#tell(message.is, message);
    const request = this.#waiting.get(message.id);
    this.#waiting.delete(message.id);
    if (message.error) request?.reject(refusal(message.error, { line: message.line, reason: message.cause }));
    else request?.resolve(message.answer);
  }

  #tell(news, detail) {
    this.dispatchEvent(new CustomEvent(news, { detail }));
  }

  // They come after the #, which reaches no log, and are then taken out of the address bar.
  #takeSecrets() {
    const [, name, secret] = location.hash.match(/^#(token|invitation)=([\w-]+)$/) ?? [];
    if (!name) return;
    sessionStorage.removeItem("invitation");
    sessionStorage[name] = secret;
    history.replaceState(null, "", location.pathname);
  }
}

export const link = new Link();
