import { speak } from '../../common/messages/index.ts';
import { respelledIfOld } from './old-program.ts';
import { buildProgram } from './program.ts';

const LINGER_MS = 1000;

// Electron's Node warns that SQLite is experimental, which is of no use to someone moving data.
process.removeAllListeners('warning');
// A reader such as `head` may go away early, which must not stop a job.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

speak(new Intl.NumberFormat().resolvedOptions().locale);
const program = buildProgram();
await program.parseAsync([...process.argv.slice(0, 2), ...respelledIfOld(program, process.argv.slice(2))]);
// This fires only if something keeps the process alive, such as a timer or a socket that a hook has left open.
setTimeout(() => process.stdout.write('', () => process.stderr.write('', () => process.exit())), LINGER_MS).unref();
