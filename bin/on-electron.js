// The entry of the installed app's command, which runs on Electron as Node.
import module from 'node:module';

module.enableCompileCache();
await import(new URL('../dist/cli.js', import.meta.url).href);
