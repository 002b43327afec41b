const WINDOW_MS = 1000;
/** Timers fire late; this much lost time is made up. */
const CATCH_UP_MS = 50;

/** Holds a total under a cap in every one-second window, and spreads it evenly within the second. */
export class RateWindow {
  readonly #spent: { at: number; amount: number }[] = [];
  #total = 0;
  #evenAt = 0;

  /** How much of `cap` is left in the window that ends now. */
  room(cap: number): number {
    const now = performance.now();
    while (this.#spent[0] && this.#spent[0].at <= now - WINDOW_MS) this.#total -= this.#spent.shift()!.amount;
    return cap - this.#total;
  }

  /** Milliseconds to wait before asking again whether `amount` fits; 0 if it does. One above the cap goes alone. */
  delay(amount: number, cap: number): number {
    const fits = this.room(cap) >= Math.min(amount, cap);
    return Math.max(0, Math.max(this.#evenAt, fits ? 0 : this.#spent[0]!.at + WINDOW_MS) - performance.now());
  }

  spend(amount: number, cap: number): void {
    const now = performance.now();
    this.room(cap);
    this.#spent.push({ at: now, amount });
    this.#total += amount;
    this.#evenAt = Math.max(this.#evenAt, now - CATCH_UP_MS) + (amount / cap) * WINDOW_MS;
  }
}
