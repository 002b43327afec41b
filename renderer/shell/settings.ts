import { type Settings, settingsSchema } from '../../common/settings.ts';
import { call, queryClient, useAnswer } from '../engine.ts';

const DEFAULTS = settingsSchema.parse({});
const QUERY = ['settings', {}];

export function useSettings(): Settings {
  return useAnswer('settings', {}).data ?? DEFAULTS;
}

export const currentSettings = (): Settings => queryClient.getQueryData<Settings>(QUERY) ?? DEFAULTS;

export function changeSettings(changes: Partial<Settings>): void {
  const settings = { ...currentSettings(), ...changes };
  queryClient.setQueryData(QUERY, settings);
  void call('changeSettings', { settings });
}
