import type { Mutations } from './mutations.ts';

/**
 * Mutations that a worker has left in Redis for whichever worker takes the next step. The job's starter knows the
 * size of each row, and reading `bytes` there throws.
 */
export interface Parked extends Mutations {
  readonly parkedAs: string;
}

export const isParked = (mutations: Mutations): mutations is Parked => 'parkedAs' in mutations;

export const totalSize = ({ ends }: Mutations): number => ends.at(-1) ?? 0;
