import { z } from 'zod';
import chinese from 'zod/v4/locales/zh-CN.js';
import { isChinese } from './format.ts';

/** Has zod follow `speak`. It is apart from it so that --help does not load zod. */
export function translateSchemas(): void {
  if (isChinese()) z.config(chinese());
}
