import path from 'node:path';
import type { Handlers } from '../../../preload/contract.ts';
import { createConfig } from '../../jobs/create-config.ts';
import { connect } from '../../jobs/reads.ts';
import { readConfig } from '../../mapping/bulkloader/config.ts';
import { reportOn } from '../../mapping/bulkloader/load.ts';

export const bulkloaderHandlers: Handlers<'readConfig' | 'createConfig'> = {
  readConfig: async ({ file }) => reportOn(await readConfig(file, path.basename(file))),

  async createConfig({ target, kinds, file, count }, context) {
    using link = await connect(target, context);
    const onRead = (read: number): void => {
      context.signal.throwIfAborted();
      context.progress(Math.min(1, read / Math.max(count, 1)));
    };
    return await createConfig(link, { file, kinds, onRead });
  },
};
