// The entry of the installed app's command, which runs on Electron as Node.
import module from 'node:module';

// Without this, Commander takes any Electron for a packed app, and this file's path for the first argument.
Object.assign(process, { defaultApp: true });
module.enableCompileCache();
await import(new URL('../dist/cli.js', import.meta.url).href);
