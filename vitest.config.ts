import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const slowness = ({ moduleId }: TestSpecification): number =>
  Number(/chaos[^/]*$/.test(moduleId)) + Number(/test\/(?:jobs|fleet|search)\//.test(moduleId));

/** Vitest starts with the largest files, but the slowest are small, and at the end they would leave a core idle. */
class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((a, b) => slowness(b) - slowness(a));
  }
}

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/setup.ts',
    // Node runs the TypeScript itself, as it does for the worker threads.
    experimental: { viteModuleRunner: false, nodeLoader: false },
    // One more than the cores of a small machine, since the chaos tests mostly wait.
    maxWorkers: 3,
    sequence: { sequencer: SlowFirst },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
