import { CALLS, type CallContext, type CallName, type Notice, type Request } from '../../preload/contract.ts';
import { Failure } from '../../common/problems.ts';
import { logFailure } from '../jobs/log.ts';
import { toProblem } from '../jobs/to-problem.ts';

const PROGRESS_EVERY_MS = 100;

export type Dispatch = (name: CallName, input: never, context: CallContext) => unknown;

/**
 * The answering end of the contract. Nothing reaches `dispatch` until its schema has passed it. A call that is passed
 * on is logged where it is answered, and `logs` says which those are.
 */
export function answerer(
  dispatch: Dispatch,
  notify: (notice: Notice) => void,
  logs: (name: CallName) => boolean = () => true,
): (request: Request) => void {
  const underWay = new Map<number, AbortController>();

  async function answer(id: number, name: CallName, given: unknown): Promise<void> {
    const abandon = new AbortController();
    let reportedAt = 0;
    const progress = (fraction: number): void => {
      if (performance.now() - reportedAt < PROGRESS_EVERY_MS) return;
      reportedAt = performance.now();
      notify({ type: 'progress', id, fraction });
    };
    underWay.set(id, abandon);
    try {
      const input = Object.hasOwn(CALLS, name) ? CALLS[name].input.safeParse(given) : undefined;
      const issue = input?.error?.issues[0];
      if (!input?.success)
        throw new Failure({
          code: 'badOption',
          option: String(issue?.path.at(-1) ?? name),
          detail: issue?.message ?? '',
        });
      notify({
        type: 'result',
        id,
        output: await dispatch(name, input.data as never, { signal: abandon.signal, progress }),
      });
    } catch (error) {
      if (logs(name) && !abandon.signal.aborted) logFailure(Object.hasOwn(CALLS, name) ? name : 'unknown', error);
      notify({ type: 'failure', id, problem: toProblem(error) });
    } finally {
      underWay.delete(id);
    }
  }

  return (request) => {
    if (request.type === 'abandon') underWay.get(request.id)?.abort();
    else void answer(request.id, request.name, request.input);
  };
}
