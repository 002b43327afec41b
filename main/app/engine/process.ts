// The engine's own process, so that a long job never holds up the window and a crash never takes it down.
import { speak } from '../../../common/messages/index.ts';
import { translateSchemas } from '../../../common/messages/schemas.ts';
import type { ENGINE_CALLS, Handlers, Notice, Request } from '../../../preload/contract.ts';
import { JobQueue } from '../../jobs/queue.ts';
import { answerer } from '../answer.ts';
import { bulkloaderHandlers } from './bulkloader-handlers.ts';
import { connectionHandlers } from './connection-handlers.ts';
import { conversionHandlers } from './conversion-handlers.ts';
import { jobHandlers } from './job-handlers.ts';
import { searchHandlers } from './search-handlers.ts';
import { selectionHandlers } from './selection-handlers.ts';
import { uploadHandlers } from './upload-handlers.ts';

const notify = (notice: Notice): void => process.parentPort.postMessage(notice);
const queue = new JobQueue((snapshot) => notify({ type: 'snapshot', snapshot }));
const handlers: Handlers<keyof typeof ENGINE_CALLS> = {
  ...uploadHandlers(queue),
  ...selectionHandlers(queue),
  ...searchHandlers,
  ...jobHandlers(queue),
  ...conversionHandlers,
  ...bulkloaderHandlers,
  ...connectionHandlers,
};
const answer = answerer((name, input, context) => handlers[name as keyof typeof handlers](input, context), notify);

speak(process.argv[2]!);
translateSchemas();
process.removeAllListeners('warning');
process.parentPort.on('message', ({ data }) => answer(data as Request));
