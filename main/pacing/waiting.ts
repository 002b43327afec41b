/** A condition variable: waiters sleep until the next `notify`, a time limit, or the job's end. */
export class Wakeup {
  readonly #signal: AbortSignal;
  #waiters = new Set<() => void>();

  constructor(signal: AbortSignal) {
    this.#signal = signal;
    signal.addEventListener('abort', () => this.notify());
  }

  throwIfStopped(): void {
    this.#signal.throwIfAborted();
  }

  notify(): void {
    const waiters = this.#waiters;
    this.#waiters = new Set();
    for (const wake of waiters) wake();
  }

  /**
   * Throws the signal's reason once it is aborted. Never sleeps for more than a second, since timers stand still
   * while the computer does and callers must look at the clock again.
   */
  async wait(milliseconds = Infinity): Promise<void> {
    this.#signal.throwIfAborted();
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.#waiters.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, Math.ceil(Math.min(milliseconds, 1000)));
      this.#waiters.add(wake);
    });
    this.#signal.throwIfAborted();
  }
}
