import type * as english from '../../en/features/fleet.ts';

export const fleetProblems: typeof english.fleetProblems = {};

export const fleet: typeof english.fleet = {};
