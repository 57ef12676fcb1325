// What the server says about part of the state. It is dropped the moment that part changes,
// so no view can draw a stale answer.
import { update } from "./state.js";

const remotes = [];

export class Remote {
  #key;
  #running;

  // `wanted` gives the request that the state calls for, if any. `fetch` answers it.
  constructor(wanted, fetch, onArrival = () => {}) {
    Object.assign(this, { wanted, fetch, onArrival });
    remotes.push(this);
  }

  retry() {
    this.#key = undefined;
    update();
  }

  follow() {
    const request = this.wanted() || null;
    const key = JSON.stringify(request);
    if (key === this.#key) return;
    this.#key = key;
    this.#running?.abort();
    Object.assign(this, { working: !!request, news: null, value: null, problem: null });
    if (request) this.#start(request);
  }

  async #start(request) {
    const { signal } = (this.#running = new AbortController());
    const report = (changes) => {
      if (signal.aborted) return;
      Object.assign(this, changes);
      update();
    };
    try {
      const value = await this.fetch(request, signal, (news) => report({ news }));
      report({ working: false, value });
      // By then the views have drawn it.
      if (!signal.aborted) queueMicrotask(() => this.onArrival(value));
    } catch (problem) {
      report({ working: false, problem });
    }
  }
}

// In the order in which they were made, so that each may depend on those before it.
export function followState() {
  for (const remote of remotes) remote.follow();
}
