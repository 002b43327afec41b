import { Failure, type Problem } from '../common/problems.ts';
import type { CallContext, CallName, InputOf, Notice, OutputOf, Request } from './contract.ts';

interface Pending extends PromiseWithResolvers<unknown> {
  readonly progress: CallContext['progress'] | undefined;
}

/** The calling end of the contract: the window's to the main process, and the main process's to the engine. */
export class Caller {
  readonly #send: (request: Request) => void;
  readonly #pending = new Map<number, Pending>();
  // A reloaded page must not take an answer meant for the one before it.
  #lastId = Date.now() * 1000;

  constructor(send: (request: Request) => void) {
    this.#send = send;
  }

  call<Name extends CallName>(
    name: Name,
    input: InputOf<Name>,
    { signal, progress }: Partial<CallContext> = {},
  ): Promise<OutputOf<Name>> {
    const id = ++this.#lastId;
    const pending = { ...Promise.withResolvers<unknown>(), progress };
    this.#pending.set(id, pending);
    signal?.addEventListener('abort', () => this.#send({ type: 'abandon', id }));
    this.#send({ type: 'call', id, name, input });
    return pending.promise as Promise<OutputOf<Name>>;
  }

  receive(notice: Notice): void {
    if (!('id' in notice)) return;
    const pending = this.#pending.get(notice.id);
    if (notice.type === 'progress') return pending?.progress?.(notice.fraction);
    this.#pending.delete(notice.id);
    if (notice.type === 'result') pending?.resolve(notice.output);
    else pending?.reject(new Failure(notice.problem));
  }

  failAll(problem: Problem): void {
    for (const id of this.#pending.keys()) this.receive({ type: 'failure', id, problem });
  }
}
