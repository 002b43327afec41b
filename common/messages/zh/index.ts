export { command } from './command.ts';
export { connections } from './connections.ts';
export { data } from './data.ts';
export { jobs } from './jobs.ts';
export { problems } from './problems.ts';
export { shell } from './shell.ts';
export { window } from './window.ts';
export { wizard } from './wizard.ts';
