import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/setup.ts',
    // Node runs the TypeScript itself, as it does for the worker threads.
    experimental: { viteModuleRunner: false, nodeLoader: false },
    // One more than the cores of a small machine, since the chaos tests mostly wait.
    maxWorkers: 3,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
