import { type Settings, settingsSchema } from '../../common/settings.ts';
import type { Target } from '../../common/target.ts';
import { call, queryClient, useAnswer } from '../engine.ts';

const DEFAULTS = settingsSchema.parse({});
const QUERY = ['settings', {}];

export function useSettings(): Settings {
  return useAnswer('settings', {}).data ?? DEFAULTS;
}

const current = (): Settings => queryClient.getQueryData<Settings>(QUERY) ?? DEFAULTS;

export function changeSettings(changes: Partial<Settings>): void {
  const settings = { ...current(), ...changes };
  queryClient.setQueryData(QUERY, settings);
  void call('changeSettings', { settings });
}

export function rememberTarget(target: Target): void {
  changeSettings({ recentTargets: [target, ...current().recentTargets.filter(({ type }) => type !== target.type)] });
}
