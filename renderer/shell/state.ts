import { create } from 'zustand';
import type { Selection } from '../../common/selection.ts';
import type { Connection } from '../../common/settings.ts';
import { SANDBOX, type Target, targetSchema } from '../../common/target.ts';

export type Screen =
  | { readonly name: 'upload' | 'download' | 'browse' | 'jobs' }
  | { readonly name: 'copy' | 'delete'; readonly selection: Selection }
  | { readonly name: 'job'; readonly job: string; readonly resume?: boolean };

interface ShellState {
  readonly screen: Screen;
  /** Undefined for the sandbox. */
  readonly connection: Connection | undefined;
  /** The connection's, with the database and namespace as typed so far, so it may not be valid yet. */
  readonly target: Target;
}

export const useShell = create<ShellState>(() => ({
  screen: { name: 'upload' },
  connection: undefined,
  target: SANDBOX,
}));

export const show = (screen: Screen): void => useShell.setState({ screen });

export function useValidTarget(): Target | undefined {
  return targetSchema.safeParse(useShell((state) => state.target)).data;
}

/** A job's proxy is stored without its password, which the destination that is chosen now may still have. */
export function proxyFor(stored: Target): string | undefined {
  const { target } = useShell.getState();
  if (stored.type === 'sandbox' || target.type === 'sandbox' || !stored.proxy) return undefined;
  return target.proxy?.includes(new URL(stored.proxy).host) ? target.proxy : undefined;
}

/** A copy or a delete is of entities that were seen in one place, so it is given up if another is chosen. */
export function chooseConnection(chosen: Pick<ShellState, 'connection' | 'target'>): void {
  useShell.setState(({ screen }) => ({ ...chosen, screen: 'selection' in screen ? { name: 'browse' } : screen }));
}
