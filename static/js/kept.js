// Keeps on this device what has not reached the server, so that a reload loses nothing. It is per account and page.
class KeptChanges {
  #prefix;

  constructor(kind) {
    this.#prefix = `unsent ${document.body.dataset.user} ${location.pathname.replace(/play\/.*/, "")} ${kind} `;
  }

  // Returns whether it was kept. A browser may be set to store nothing, or be full.
  put(id, change) {
    try {
      localStorage.setItem(this.#prefix + id, JSON.stringify(change));
      return true;
    } catch {
      return false;
    }
  }

  has(id) {
    return localStorage.getItem(this.#prefix + id) !== null;
  }

  remove(id) {
    try {
      localStorage.removeItem(this.#prefix + id);
    } catch {
      // Then nothing was kept.
    }
  }

  // Returns the changes in the order of their ids.
  list() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
      return keys.sort().map((key) => JSON.parse(localStorage.getItem(key)));
    } catch {
      return [];
    }
  }
}
