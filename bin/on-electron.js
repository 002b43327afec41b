// The entry of the installed app's command, which runs on Electron as Node.
import module from 'node:module';

// Threads take the cache's place from the environment.
process.env.NODE_COMPILE_CACHE ??= module.enableCompileCache().directory ?? '';
await import(new URL('../dist/cli.js', import.meta.url).href);
